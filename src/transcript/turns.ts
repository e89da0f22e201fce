import { memoize } from './memoize';
import { nearestAfter, nearestBefore } from './nearest';
import { isUserTurn, repliesOf, type Message, type Run } from './run';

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
