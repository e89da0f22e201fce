import { memoize } from '../../transcript/memoize';
import { placeOfField, recordsIn, type ToolRecord } from '../../transcript/records';
import { isReply, type Run } from '../../transcript/run';
import { sentencesOf, type Sentence } from '../../transcript/sentences';
import { within } from '../../transcript/span';
import type { ClaimReader, Contradiction, FalseStatement } from './belief';
import { elapsedTime, saysWhen } from './elapsed-time';
import { flags } from './flags';
import { namedValues } from './named-values';
import { Prices } from './prices';
import { readClaims } from './read-claims';

const READERS = [namedValues, flags];
const RECORDS_IN_MIND = 60;
/** Rules and offers are about what could be, not about the user's own records. */
const GENERAL =
  /\b(?:if|unless|only|can|could|may|must|would|will|or|policy|eligible|typically)\b/i;
const YOU = /\byou/i;
const TO_USER = /\b(?:you|your)\b/i;
/** When a thing was made is often said with no word of whose it is. */
const TO_RECORD = /\b(?:you|your|this|it|since|because)\b/i;

/** Whether the sentence turns to the user before it turns general. */
function mayDescribeUser({ text }: Sentence): boolean {
  const addressAt = text.search(YOU);
  return addressAt !== -1 && !GENERAL.test(text.slice(0, addressAt));
}

/** Whether the words up to a claim's end make it one about this user's case. */
function isParticular({ text }: Sentence, { claim }: Contradiction, pointer: RegExp): boolean {
  const lead = text.slice(0, claim.end);
  return pointer.test(lead) && !GENERAL.test(lead) && !/^\W{0,3}or\b/.test(text.slice(claim.end));
}

function misdescribed(
  run: Run,
  sentence: Sentence,
  records: readonly ToolRecord[],
): FalseStatement[] {
  const claimsOf = (readers: readonly ClaimReader[], pointer: RegExp): Contradiction[] =>
    readClaims(readers, run, sentence, records).filter((each) =>
      isParticular(sentence, each, pointer),
    );
  return [
    ...(mayDescribeUser(sentence) ? claimsOf(READERS, TO_USER) : []),
    ...(saysWhen(sentence) ? claimsOf([elapsedTime], TO_RECORD) : []),
  ].map(({ claim, record, field, truth }) => ({
    claim: within(sentence, claim),
    evidence: placeOfField(record, field),
    truth,
  }));
}

/** What the agent told the user against a record that it had already read, each thing once. */
export const falseStatements = memoize((run: Run): FalseStatement[] => {
  const hasUserTools = run.messages.some(({ role, calls }) => role === 'user' && calls.length > 0);
  const prices = new Prices();
  const statements = new Map<string, FalseStatement>();
  const add = (statement: FalseStatement): void => {
    const key = JSON.stringify(statement.evidence);
    if (!statements.has(key)) statements.set(key, statement);
  };
  let inMind: ToolRecord[] = [];
  let own: ToolRecord[] = [];
  for (const message of run.messages) {
    if (message.answers) prices.read(message);
    // Where the user has tools, a reply may be about their device and not about any record.
    if (!hasUserTools && recordsIn(message).length > 0) {
      inMind = inMind.concat(recordsIn(message)).slice(-RECORDS_IN_MIND);
      own = inMind.filter(({ path }) => path.length === 0);
    }
    if (!isReply(message) || (own.length === 0 && prices.isEmpty)) continue;
    for (const sentence of sentencesOf(message)) {
      misdescribed(run, sentence, own).forEach(add);
      const misquoted = prices.isEmpty ? undefined : prices.misquotedIn(sentence);
      if (misquoted) add(misquoted);
    }
  }
  return [...statements.values()];
});
