import { mayEdit } from '../../transcript/edits';
import { nearestBefore } from '../../transcript/nearest';
import { callsOf, repliesOf, type Run } from '../../transcript/run';
import { sentencesOf, type Sentence } from '../../transcript/sentences';
import type { FalseClaim } from './schema';
import { clausesOf, type Clause } from './clauses';
import { contradictionsIn, falseClaimOf, indexOf, topicOf } from './matcher';
import { surroundingsOf } from './surroundings';

/**
 * Matches the start of a clause that is about the user's own account, such as "you have" or "your".
 */
const ABOUT_USER =
  /^(?:(?:as|since|I see(?: that)?) )?(?:you(?:['’]re| are| have| paid| booked| ordered)|your|an? \w+ member|(?:it|(?:the|this) \w+) was (?:booked|made|placed|created))\b/i;
/**
 * These words mark a rule, an offer, a calculation or a report of an edit, none of which should be
 * compared with a record.
 */
const NOT_READ_OFF =
  /\b(?:policy|typically|usually|only|eligible|entitled|now|successfully|been|will|would|total|differen\w+|refund\w*|remaining|after|requested|selected|chosen|mentioned|said)\b/i;
const MAY_BE_ABOUT_USER = new RegExp(
  String.raw`(?:^|[,:.!] |since |because |but )${ABOUT_USER.source.slice(1)}`,
  'im',
);
const LISTS_CASES = /\bor\b|\?/i;

function mayDescribeRecord({ text, isListed }: Sentence): boolean {
  return !isListed && MAY_BE_ABOUT_USER.test(text) && !LISTS_CASES.test(text);
}

function describesRecord({ text, sentence, end }: Clause): boolean {
  return ABOUT_USER.test(text) && !NOT_READ_OFF.test(sentence.text.slice(0, end - sentence.start));
}

/**
 * The agent's statements that contradict a record it had already read, with at most one for each
 * field.
 */
export function misstatementsOf(run: Run): FalseClaim[] {
  const found = new Map<string, FalseClaim>();
  const edits = callsOf(run).filter(mayEdit);
  for (const reply of repliesOf(run)) {
    if (!MAY_BE_ABOUT_USER.test(reply.text)) continue;
    // Records read before the latest edit are ignored, because the reply may describe what the edit
    // changed.
    const editedAt = nearestBefore(edits, reply.index)?.index ?? -1;
    const clauses = sentencesOf(reply).filter(mayDescribeRecord).flatMap(clausesOf);
    for (const clause of clauses.filter(describesRecord)) {
      for (const contradiction of contradictionsIn(clause, surroundingsOf(run, reply.index))) {
        const shownAt = indexOf(contradiction.field);
        if (shownAt < editedAt || shownAt > reply.index) continue;
        const topic = topicOf(contradiction);
        if (!found.has(topic)) found.set(topic, falseClaimOf(contradiction));
      }
    }
  }
  return [...found.values()];
}
