import * as vscode from 'vscode';
import * as z from 'zod/v4';
import {
  DEFAULT_AGENT_TIMEOUT,
  DEFAULT_CAPS,
  DEFAULT_CONCURRENCY,
  DEFAULT_CURRENCY,
  DEFAULT_MAX_OVERRUN,
  ENVIRONMENTS,
} from '../api';
import type { Prices } from '../models/cost';

const text = z.string().trim().catch('');
/** For these amounts, zero means that none is set. */
const amount = z.number().min(0).catch(0);
const names = z.array(z.string().trim()).catch([]);
const count = (fallback: number): z.ZodType<number> => z.number().int().min(1).catch(fallback);

const SETTINGS = {
  provider: z.enum(['endpoint', 'vscode']).catch('endpoint'),
  endpoint: text,
  model: text,
  judgeModel: text,
  agent: text,
  agentVersion: text,
  agentTimeout: count(DEFAULT_AGENT_TIMEOUT),
  agentModel: text,
  userModel: text,
  concurrency: count(DEFAULT_CONCURRENCY),
  environment: z.enum(ENVIRONMENTS).catch('recorded'),
  toolsFile: text,
  python: text,
  mcpServer: text,
  askToApprove: z.boolean().catch(false),
  allowTools: names,
  passEnv: names,
  maxSteps: count(DEFAULT_CAPS.steps),
  maxTokens: count(DEFAULT_CAPS.tokens),
  maxSeconds: count(DEFAULT_CAPS.seconds),
  maxTotalTokens: amount,
  maxMinutes: amount,
  requestTimeout: amount,
  maxCost: amount,
  maxOverrun: z.literal(0).or(z.number().min(1)).catch(DEFAULT_MAX_OVERRUN),
  inputPrice: amount,
  outputPrice: amount,
  currency: z.string().trim().min(1).catch(DEFAULT_CURRENCY),
  maskPersonalData: z.boolean().catch(true),
  showSuggestions: z.boolean().catch(true),
};

export type Settings = z.infer<z.ZodObject<typeof SETTINGS>>;

/** package.json gives these settings application scope, so that a workspace cannot set them. */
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

export function pricesOf({ inputPrice, outputPrice, currency }: Settings): Prices | undefined {
  if (inputPrice + outputPrice === 0) return undefined;
  return { input: inputPrice, output: outputPrice, currency };
}
