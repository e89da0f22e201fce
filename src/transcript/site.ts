import { memoize } from './memoize';
import { textAt, wholePlace, type Message, type Run, type ToolCall } from './run';
import { sentencesOf } from './sentences';
import { placeOf, type Place } from './span';

/** A span of a message's text or, if `call` is set, one of the message's calls. */
export interface Site extends Place {
  call?: number;
}

const callPositions = memoize(
  ({ calls }: Message) => new Map(calls.map((call, position) => [call, position])),
);

export function siteOf(run: Run, call: ToolCall): Site {
  const message = run.messages[call.index];
  const position = message && callPositions(message).get(call);
  return { index: call.index, start: 0, end: 0, call: position };
}

/** The site that stands for a whole message: its first call, or else its first sentence. */
export function openingOf(run: Run, index: number): Site {
  const message = run.messages[index];
  if (!message) return { index, start: 0, end: 0 };
  if (message.calls[0]) return siteOf(run, message.calls[0]);
  return placeOf(sentencesOf(message)[0] ?? wholePlace(message));
}

/** The text at a site, or the call that it names. */
export function describeSite(run: Run, site: Site): string {
  const call = site.call === undefined ? undefined : run.messages[site.index]?.calls[site.call];
  return call ? `${call.name} ${call.argumentsText}` : textAt(run, site);
}
