import { dropProbabilities, informationAt } from '../../stats/change-point';
import type { Run } from '../../transcript/run';
import type { Mistake } from '../mistake';
import type { Rate } from '../tally';

export const DEFAULT_MAX_ROLLOUTS = 40;

/** The search ends once one turn has this probability of being where the failure became certain. */
export const CONFIDENCE = 0.95;

/** More rollouts in a round would be faster, but each would be chosen with fewer results known. */
const ROLLOUTS_PER_ROUND = 2;
/** A turn, or the whole search, is given up when unknown outcomes outnumber the others by this many. */
const EXCESS_UNKNOWN = { turn: 3, search: 6 };
/**
 * A turn is not tried if a rollout from it is expected to give fewer bits of information than this.
 */
const LEAST_INFORMATION = 0.005;

/** The indexes of the agent's messages from which the mistake might still be avoided. */
export function turnsBefore({ messages }: Run, mistake: Mistake): number[] {
  const last = mistake.kind === 'edit' ? mistake.index : messages.length;
  const isTurn = messages.map(
    ({ role, isOutsideConversation }) => role === 'assistant' && !isOutsideConversation,
  );
  // Some logs split one answer of the model into several messages.
  return messages
    .map(({ index }) => index)
    .filter((index) => index <= last && isTurn[index] && !isTurn[index - 1]);
}

function excessUnknown({ yes, no, unknown }: Rate): number {
  return unknown - yes - no;
}

export function totalOf(rates: readonly Rate[]): number {
  return rates.reduce((sum, { yes, no, unknown }) => sum + yes + no + unknown, 0);
}

/**
 * The positions, in the list of turns, to reroll from next. The list is empty once the search is
 * over.
 */
export function nextRound(rates: readonly Rate[], maxRollouts: number): number[] {
  const excess = rates.reduce((sum, rate) => sum + excessUnknown(rate), 0);
  if (excess >= EXCESS_UNKNOWN.search) return [];
  if (Math.max(...dropProbabilities(rates)) >= CONFIDENCE) return [];

  const information = informationAt(rates);
  const worth = rates.map((rate, place) => {
    if (excessUnknown(rate) >= EXCESS_UNKNOWN.turn) return 0;
    const shareKnown = (rate.yes + rate.no + 1) / (totalOf([rate]) + 1);
    return (information[place] ?? 0) * shareKnown;
  });
  const places: number[] = [];
  while (places.length < Math.min(ROLLOUTS_PER_ROUND, maxRollouts - totalOf(rates))) {
    const most = Math.max(...worth);
    if (most < LEAST_INFORMATION) break;
    const place = worth.indexOf(most);
    places.push(place);
    // A second sample at the same turn gives less new information than the first.
    worth[place] = most * 0.8;
  }
  return places;
}
