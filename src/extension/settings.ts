import * as vscode from 'vscode';
import * as z from 'zod/v4';
import { Budget, DEFAULT_CAPS, DEFAULT_CONCURRENCY, ENVIRONMENTS } from '../api';
import type { Prices } from '../models/budget';

const text = z.string().trim().catch('');
/** Zero means none. */
const amount = z.number().min(0).catch(0);
const count = (fallback: number): z.ZodType<number> => z.number().int().min(1).catch(fallback);

const SETTINGS = {
  provider: z.enum(['endpoint', 'vscode']).catch('endpoint'),
  endpoint: text,
  model: text,
  judgeModel: text,
  agentModel: text,
  userModel: text,
  concurrency: count(DEFAULT_CONCURRENCY),
  environment: z.enum(ENVIRONMENTS).catch('recorded'),
  toolsFile: text,
  python: text,
  mcpServer: text,
  askToApprove: z.boolean().catch(false),
  maxSteps: count(DEFAULT_CAPS.steps),
  maxTokens: count(DEFAULT_CAPS.tokens),
  maxSeconds: count(DEFAULT_CAPS.seconds),
  maxTotalTokens: amount,
  maxMinutes: amount,
  requestTimeout: amount,
  maxCost: amount,
  inputPrice: amount,
  outputPrice: amount,
  maskPersonalData: z.boolean().catch(true),
  showSuggestions: z.boolean().catch(true),
};

export type Settings = z.infer<z.ZodObject<typeof SETTINGS>>;

/** The manifest gives these application scope, so that a workspace cannot set them. */
export function readSettings(): Settings {
  const section = vscode.workspace.getConfiguration('untold');
  return z
    .object(SETTINGS)
    .parse(Object.fromEntries(Object.keys(SETTINGS).map((name) => [name, section.get(name)])));
}

export async function saveSettings(changes: Partial<Settings>): Promise<void> {
  const section = vscode.workspace.getConfiguration('untold');
  for (const [name, value] of Object.entries(changes)) {
    await section.update(name, value, vscode.ConfigurationTarget.Global);
  }
}

export function pricesOf({ inputPrice, outputPrice }: Settings): Prices | undefined {
  return inputPrice + outputPrice > 0 ? { input: inputPrice, output: outputPrice } : undefined;
}

/** What one command may spend. */
export function budgetOf(settings: Settings): Budget {
  if (settings.maxCost > 0 && !pricesOf(settings)) {
    throw new Error(
      'A cap on cost needs the price of tokens. Set untold.inputPrice and untold.outputPrice, or set untold.maxCost to 0.',
    );
  }
  return new Budget({
    tokens: settings.maxTotalTokens || undefined,
    cost: settings.maxCost || undefined,
    prices: pricesOf(settings),
  });
}

/** Also aborts when one command's time is up. */
export function withinTimeCap(signal: AbortSignal, { maxMinutes }: Settings): AbortSignal {
  if (maxMinutes === 0) return signal;
  return AbortSignal.any([signal, AbortSignal.timeout(maxMinutes * 60_000)]);
}
