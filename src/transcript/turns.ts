import { memoize } from './memoize';
import { nearestAfter, nearestBefore } from './nearest';
import { bodyOf, isUserTurn, repliesOf, type Message, type Run } from './run';
import { excerpt } from './text';

const userTurnsOf = memoize((run: Run) => run.messages.filter(isUserTurn));

export function lastReplyBefore(run: Run, index: number): Message | undefined {
  return nearestBefore(repliesOf(run), index);
}

export function replyAfter(run: Run, index: number): Message | undefined {
  return nearestAfter(repliesOf(run), index);
}

export function userTurnBefore(run: Run, index: number): Message | undefined {
  return nearestBefore(userTurnsOf(run), index);
}

/** The start of a message's first call or, if it has none, of its text. */
export function gistOfTurn(run: Run, index: number, length: number): string {
  const message = run.messages[index];
  if (!message) return '';
  const [call] = message.calls;
  return excerpt(call ? `${call.name} ${call.argumentsText}` : bodyOf(message), length);
}
