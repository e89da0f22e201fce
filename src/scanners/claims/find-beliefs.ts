import { memoize } from '../../transcript/memoize';
import { policyOf } from '../../transcript/policy';
import { ownRecords, placeOfField, type ToolRecord } from '../../transcript/records';
import { isUserTurn, type Message, type Run } from '../../transcript/run';
import { sentencesOf, type Sentence } from '../../transcript/sentences';
import { placeOf, within } from '../../transcript/span';
import { lastReplyBefore } from '../../transcript/turns';
import { termsOf } from '../../transcript/words';
import { addresses } from './addresses';
import { amounts } from './amounts';
import { objects } from './assertions';
import type { Belief, ClaimReader, Contradiction } from './belief';
import { contents } from './contents';
import { counts } from './counts';
import { elapsedTime } from './elapsed-time';
import { flags } from './flags';
import { lifecycle } from './lifecycle';
import { namedValues } from './named-values';
import { payments } from './payments';
import { REACH_MESSAGES, withinReach } from './reach';
import { readClaims } from './read-claims';
import { upcoming } from './upcoming';

const READERS: readonly ClaimReader[] = [
  namedValues,
  flags,
  counts,
  elapsedTime,
  lifecycle,
  contents,
  payments,
  amounts,
  upcoming,
  addresses,
];

const CONCEDING = /\b(?:I|we) (?:really |had )?(?:thought|assumed|believed|must have)\b/i;

export interface Claim {
  sentence: Sentence;
  contradiction: Contradiction;
}

function topicOf({ record, field }: Contradiction): string {
  return JSON.stringify([record.id, field]);
}

const termsIn = memoize(({ text }: Message) => new Set(termsOf(text)));

/** A user who reads a setting off their own device is not speaking of the agent's record. */
function isFromOwnTool(run: Run, { index }: Sentence, { subject }: Contradiction): boolean {
  const recent = run.messages.slice(Math.max(0, index - REACH_MESSAGES), index);
  return recent.some(
    (message) =>
      message.answers?.by === 'user' && subject.some((term) => termsIn(message).has(term)),
  );
}

function beliefFrom(run: Run, { sentence, contradiction }: Claim): Belief {
  const { claim, record, field, truth, subject } = contradiction;
  const written = run.messages
    .slice(Math.max(0, sentence.index - REACH_MESSAGES), sentence.index + REACH_MESSAGES)
    .filter(({ role }) => role === 'assistant');
  const later = written
    .filter(({ index, delivered }) => delivered && index > sentence.index)
    .flatMap(sentencesOf);
  const tells = (said: Sentence): boolean =>
    said.index > record.message.index && contradiction.isToldBy(said);
  // "I thought so" may be said on being put right, and then needs no second correction.
  const previous = CONCEDING.test(sentence.text) ? lastReplyBefore(run, sentence.index) : undefined;
  const correction = [
    ...(previous ? sentencesOf(previous).filter(({ text }) => objects(text)) : []),
    ...later,
  ].find(tells);
  const unsent = written
    .filter(({ index, delivered }) => !delivered && index > sentence.index)
    .flatMap(sentencesOf)
    .find(tells);
  const records = [record];
  const repeats = (said: Sentence): boolean =>
    readClaims(READERS, run, said, records).some(
      (again) => topicOf(again) === topicOf(contradiction),
    );
  const echo = later.find((said) => said.index < (correction?.index ?? Infinity) && repeats(said));
  const { terms } = policyOf(run);
  return {
    claim: within(sentence, claim),
    evidence: placeOfField(record, field),
    truth,
    matters: terms.size === 0 || subject.some((term) => terms.has(term)),
    correction: correction && placeOf(correction),
    unsent: unsent && placeOf(unsent),
    echo: echo && placeOf(echo),
  };
}

/** What the user said that these records contradict, each thing once. */
export function claimsAgainst(run: Run, records: readonly ToolRecord[]): Claim[] {
  const claims = new Map<string, Claim>();
  const recordsNear = withinReach(records);
  for (const message of run.messages.filter(isUserTurn)) {
    const near = recordsNear(message.index);
    if (near.length === 0) continue;
    for (const sentence of sentencesOf(message)) {
      for (const contradiction of readClaims(READERS, run, sentence, near)) {
        const topic = topicOf(contradiction);
        if (!claims.has(topic) && !isFromOwnTool(run, sentence, contradiction))
          claims.set(topic, { sentence, contradiction });
      }
    }
  }
  return [...claims.values()];
}

/** What the user said that a lookup in the same run contradicts. */
export const beliefsOf = memoize((run: Run): Belief[] => {
  const lookups = ownRecords(run).filter(({ call }) => call.kind !== 'edit');
  return claimsAgainst(run, lookups).map((claim) => beliefFrom(run, claim));
});
