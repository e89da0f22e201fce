import { memoize } from '../transcript/memoize';
import { bodyOf, isUserTurn, withoutEndMark, type Message, type Run } from '../transcript/run';
import { sentencesOf } from '../transcript/sentences';
import { KnownValues, valuesIn } from './values';

/** What the simulated user is told, and where that comes from. */
export interface Brief {
  text: string;
  source: 'log' | 'user' | 'judge' | 'messages';
  /** Stored with each rollout, so that a new brief gets new rollouts. */
  key?: string | undefined;
}

/** What the user and the agent said to each other. */
export function spokenIn({ messages }: Run): Message[] {
  return messages.filter(({ delivered }) => delivered);
}

/**
 * Returns a function that tests whether a text has a value which the agent said before the user
 * did.
 */
export function learnedValueTest(run: Run): (text: string) => boolean {
  const [heard, own] = [new KnownValues([]), new KnownValues([])];
  for (const message of spokenIn(run)) {
    const values = valuesIn(bodyOf(message));
    if (isUserTurn(message)) own.read(values.filter((value) => !heard.has(value)).join('\n'));
    else heard.read(values.join('\n'));
  }
  return (text) => valuesIn(text).some((value) => heard.has(value) && !own.has(value));
}

/** The user's messages, without the sentences that repeat a value which the agent gave them. */
const briefFromMessages = memoize((run: Run): string => {
  const hasLearnedValue = learnedValueTest(run);
  const said = run.messages.filter(isUserTurn).map((message) =>
    sentencesOf(message)
      .map(({ text }) => withoutEndMark(text))
      .filter((text) => !hasLearnedValue(text))
      .join(' ')
      .trim(),
  );
  return [
    'In an earlier attempt you wrote these messages. You want the same now, but decide afresh on whatever the agent tells you.',
    ...said.filter(Boolean).map((text) => `- ${JSON.stringify(text)}`),
  ].join('\n');
});

/**
 * A run's own brief, or else one made from the user's messages. `knownBrief` also looks for one
 * that a judge wrote.
 */
export function briefOf(run: Run): Brief {
  if (run.brief === undefined) return { text: briefFromMessages(run), source: 'messages' };
  return { text: run.brief, source: run.userBrief ? 'user' : 'log', key: run.userBrief?.key };
}
