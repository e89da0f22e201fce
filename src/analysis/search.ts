import type { Run } from '../transcript/run';
import { escapeRegExp, excerpt } from '../transcript/text';

export interface SearchHit {
  /** The first message that matches, if the match is in a message. */
  index: number | undefined;
  snippet: string;
}

const CHARACTERS_BEFORE = 12;

export function patternOf(text: string): RegExp {
  return new RegExp(escapeRegExp(text), 'giu');
}

/** Finds text, ignoring case, in a run's messages, reasoning, calls and results. The system prompt is skipped. */
export function searchRun(run: Run, text: string): SearchHit | undefined {
  const pattern = patternOf(text);
  const parts = run.messages
    .filter(({ role }) => role !== 'system')
    .flatMap(({ index, text: body, reasoning = '', calls }) =>
      [body, reasoning, ...calls.map((call) => `${call.name} ${call.argumentsText}`)].map(
        (part) => ({ index, part }),
      ),
    );
  for (const { index, part } of [
    ...parts,
    { index: undefined, part: `${run.task ?? ''} ${run.brief ?? ''}` },
  ]) {
    const at = part.search(pattern);
    if (at !== -1)
      return {
        index,
        snippet:
          (at > CHARACTERS_BEFORE ? '…' : '') +
          excerpt(part.slice(Math.max(0, at - CHARACTERS_BEFORE), at + 200), 120),
      };
  }
  return undefined;
}
