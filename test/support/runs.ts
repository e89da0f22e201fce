import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runFrom, type RunDraft } from '../../src/formats/format';
import { LogFile, type ReadingSettings } from '../../src/formats/log-file';
import { notUnderstoodIn } from '../../src/formats/not-understood';
import type { MessageDraft } from '../../src/transcript/conversation';
import type { Domain, Run } from '../../src/transcript/run';

export const user = (text: string): MessageDraft[] => [{ role: 'user', text }];

export const agent = (text: string, reasoning?: string): MessageDraft[] => [
  { role: 'assistant', text, reasoning },
];

/** A call and its result. */
export const tool = (name: string, values: object, result: unknown, text = ''): MessageDraft[] => [
  { role: 'assistant', text, calls: [{ name, argumentsText: JSON.stringify(values) }] },
  { role: 'tool', text: typeof result === 'string' ? result : JSON.stringify(result) },
];

export function makeRun(
  turns: MessageDraft[][],
  overrides: Partial<RunDraft> = {},
  position = 0,
  domain: Domain = {},
): Run {
  const draft: RunDraft = {
    task: 'task',
    trial: position,
    outcome: 'failed',
    brief: 'Get it done.',
    harness: {
      callStyle: 'native',
      deliversTextBesideCalls: false,
      runsFirstCallOnly: false,
      initialState: 'log',
    },
    messages: turns.flat(),
    ...overrides,
  };
  return runFrom(draft, position, domain);
}

export function saveFile(content: string | Uint8Array | object, name = 'log.json'): string {
  const path = join(mkdtempSync(join(tmpdir(), 'untold ')), name);
  writeFileSync(
    path,
    typeof content === 'string' || content instanceof Uint8Array
      ? content
      : JSON.stringify(content),
  );
  return path;
}

export async function readLog(path: string, settings?: ReadingSettings) {
  const log = await LogFile.open(path, settings);
  const runs = Array.from({ length: log.runCount }).flatMap((_, position) => {
    try {
      return [log.run(position)];
    } catch {
      return [];
    }
  });
  const notUnderstood = runs.flatMap(({ position }) =>
    notUnderstoodIn(log.draft(position), position).map(({ what }) => what),
  );
  const damage = log.damage();
  log.close();
  return { format: log.format.name, runs, damage, notUnderstood };
}
