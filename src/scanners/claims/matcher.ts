import { mayEdit } from '../../transcript/edits';
import { memoize } from '../../transcript/memoize';
import { between } from '../../transcript/nearest';
import { placeOfField } from '../../transcript/records';
import { callsOf, type Message, type Run, type ToolCall } from '../../transcript/run';
import { placeOf, type Place } from '../../transcript/span';
import { termsOf, termsOfName } from '../../transcript/words';
import type { Clause } from './clauses';
import { dates, isCreationDate } from './dates';
import { describeField, nameOf, type Field } from './fields';
import { flags } from './flags';
import { members } from './members';
import { names } from './names';
import { numbers } from './numbers';
import type { StatedValue, Surroundings } from './stated-value';

/** How far from a claim a record or a correction is looked for, which keeps long runs linear. */
export const REACH = 150;
/** How many messages back a record that was named still counts as the topic. */
const TOPIC_REACH = 12;
const FINDERS = [numbers, dates, flags, names, members];
const IDENTIFIER = /\b(?=[A-Z-]{0,8}\d)\d?[A-Z][A-Z\d-]{3,}\b|\b[a-z]+-[a-z\d]+(?= has\b)/;

/** A stated value that a field contradicts, and that no field in scope bears out. */
export interface Contradiction {
  clause: Clause;
  value: StatedValue;
  field: Field;
}

const resultsOf = memoize((run: Run) =>
  run.messages.filter(({ answers }) => answers && answers.kind !== 'think'),
);

/** The results within reach of a message, up to the message at `last`. */
export function surroundingsOf(run: Run, index: number, last = index + REACH): Surroundings {
  return { run, results: between(resultsOf(run), index - REACH, last) };
}

export function indexOf({ owner }: Field): number {
  return owner.record.message.index;
}

function isNamedIn(text: string, { owner }: Field): boolean {
  return [owner.id, owner.record.isListed ? undefined : owner.record.id].some(
    (id = '') => id.length >= 3 && text.includes(id.replace(/^#/, '')),
  );
}

/** Of several records of one kind, the one whose id was said last is the one that is meant. */
function inScope(run: Run, { sentence, index }: Clause, fields: readonly Field[]): Field[] {
  const named = fields.filter((field) => isNamedIn(sentence.text, field));
  // An id that was never looked up belongs to some other record.
  if (named.length === 0 && IDENTIFIER.test(sentence.text)) {
    const id = IDENTIFIER.exec(sentence.text)?.[0] ?? '';
    return fields.filter(({ owner: { record } }) =>
      (record.message.text + record.call.argumentsText).includes(id),
    );
  }
  const recent = run.messages.slice(Math.max(0, index - TOPIC_REACH), index + 1);
  const texts = recent
    .filter(({ delivered, answers }) => delivered && !answers)
    .map(({ text }) => text);
  for (const text of [sentence.text, ...texts.reverse()]) {
    const topic = new Set(fields.filter((field) => isNamedIn(text, field)));
    const tools = new Set([...topic].map(({ owner }) => owner.record.call.name));
    if (topic.size > 0)
      return fields.filter((field) => topic.has(field) || !tools.has(field.owner.record.call.name));
  }
  return [...fields];
}

/** Whether a call may have changed a field, so that the field says nothing of the time beyond it. */
function mayChange(call: ToolCall, field: Field): boolean {
  if (!mayEdit(call) || call.result?.rejected || isCreationDate(field)) return false;
  const { id, record } = field.owner;
  if (call.name === record.call.name) return call.kind === 'edit';
  const touched = termsOfName(`${call.name} ${call.argumentsText}`);
  if (nameOf(field).some((term) => touched.includes(term))) return true;
  // Totals and statuses follow from edits that do not name them.
  const isOfRecord = [id, record.id].some((each) => each && call.argumentsText.includes(each));
  const isOfKind = termsOfName(record.call.name).some((term) => touched.includes(term));
  return (
    (isOfRecord || isOfKind) &&
    (/\d/.test(JSON.stringify(field.value)) || /stat|^is/i.test(field.key))
  );
}

/** Whether the field shows how things stood when the clause was said. */
function isEvidence(run: Run, { index }: Clause, field: Field): boolean {
  const { call } = field.owner.record;
  if (
    call.by !== 'assistant' ||
    (call.kind === 'edit' && call.index > index && !isCreationDate(field))
  )
    return false;
  const shownAt = indexOf(field);
  const calls = between(callsOf(run), Math.min(index, shownAt), Math.max(index, shownAt));
  return !calls.some((each) => mayChange(each, field));
}

const termsIn = memoize(({ text }: Message) => new Set(termsOf(text)));

/** A user who reads a setting off their own device is not speaking of the agent's record. */
function isFromOwnTool({ results }: Surroundings, field: Field): boolean {
  return results.some(
    (result) =>
      result.answers?.by === 'user' && nameOf(field).some((term) => termsIn(result).has(term)),
  );
}

function contradicting(
  clause: Clause,
  value: StatedValue,
  around: Surroundings,
): Field | undefined {
  if (value.fields.length === 0) return undefined;
  const fields = inScope(around.run, clause, value.fields);
  if (fields.some((field) => value.agreesWith(field))) return undefined;
  const best = fields.find(({ owner }) => owner.record.call.kind !== 'edit') ?? fields[0];
  if (!best || isFromOwnTool(around, best)) return undefined;
  // Where a record was read again, the last reading before the claim replaces the earlier ones.
  const readings = fields.filter(
    ({ key, owner }) => key === best.key && owner.id === best.owner.id,
  );
  const earlier = readings.map(indexOf).filter((index) => index < clause.index);
  const latest = earlier.reduce((a, b) => Math.max(a, b), -1);
  return readings.find(
    (field) => indexOf(field) >= latest && isEvidence(around.run, clause, field),
  );
}

export function contradictionsIn(clause: Clause, around: Surroundings): Contradiction[] {
  if (!clause.mayAffirm) return [];
  return FINDERS.flatMap((find) => find(clause, around)).flatMap((value) => {
    const field = contradicting(clause, value, around);
    return field ? { clause, value, field } : [];
  });
}

/** The same for every contradiction of one field of one thing. */
export function topicOf({ field }: Contradiction): string {
  return JSON.stringify([field.owner.id, field.path]);
}

export function falseClaimOf({ clause, value, field }: Contradiction): {
  claim: Place;
  evidence: Place;
  truth: string;
} {
  const remark = value.remark?.(field);
  return {
    claim: placeOf(clause),
    evidence: placeOfField(field.owner.record, field.path),
    truth: remark === undefined ? describeField(field) : `${describeField(field)} (${remark})`,
  };
}
