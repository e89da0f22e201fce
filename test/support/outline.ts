import { expect } from 'vitest';
import { LogFile } from '../../src/formats/log-file';
import { notUnderstoodIn } from '../../src/formats/not-understood';
import type { Run } from '../../src/transcript/run';
import { saveFile } from './runs';

/** The one run of a log, with the names of what its reader did not understand. */
export async function readOnlyRun(content) {
  const log = await LogFile.open(saveFile(content));
  try {
    const notUnderstood = notUnderstoodIn(log.draft(0), 0).map(({ what }) => what);
    expect([log.runCount, log.damage()]).toEqual([1, []]);
    return { ...log.run(0), notUnderstood };
  } finally {
    log.close();
  }
}

/** A line for each text and each call. What a party said and nobody received is in brackets. */
export function outlineOf(run: Run): string[] {
  return run.messages.flatMap(({ role, text, delivered, calls }) => {
    const line = `${role}: ${text}`;
    const isUnheard = !delivered && (role === 'user' || role === 'assistant');
    return [
      ...(text === '' ? [] : [isUnheard ? `(${line})` : line]),
      ...calls.map(({ name, argumentsText }) => `${name}(${argumentsText})`),
    ];
  });
}
