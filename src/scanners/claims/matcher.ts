import { mayEdit } from '../../transcript/edits';
import { memoize } from '../../transcript/memoize';
import { between } from '../../transcript/nearest';
import { placeOfField } from '../../transcript/records';
import { callsOf, type Message, type Run, type ToolCall } from '../../transcript/run';
import { placeOf, type Place } from '../../transcript/span';
import { termsOf, termsOfName } from '../../transcript/words';
import { dateWordsIn } from './calendar';
import type { Clause } from './clauses';
import { codes } from './codes';
import { dates, dayOf, isCreationDate } from './dates';
import { denials } from './denials';
import { describeField, fieldsIn, isNamedIn, nameOf, type Field } from './fields';
import { flags } from './flags';
import { members } from './members';
import { names, presumedStatuses } from './names';
import { numbers } from './numbers';
import type { StatedValue } from './stated-value';
import type { Surroundings } from './surroundings';

/** A record stays the topic for this many messages after its id was said. */
const TOPIC_REACH = 12;
/** These finders do not need a stated fact, so they also run on requests and fragments. */
const PRESUMED_FINDERS = [members, denials, presumedStatuses];
const FINDERS = [numbers, dates, flags, names, codes, ...PRESUMED_FINDERS];
const IDENTIFIER = /\b(?=[A-Z-]{0,8}\d)\d?[A-Z][A-Z\d-]{3,}\b|\b[a-z]+-[a-z\d]+(?= has\b)/;

/** A stated value that one field contradicts, and that no other relevant field confirms. */
export interface Contradiction {
  clause: Clause;
  value: StatedValue;
  field: Field;
}

export function indexOf({ owner }: Field): number {
  return owner.record.message.index;
}

/**
 * Narrows the fields to the records that the clause is about. Among records from one tool, that is
 * the one whose id was said last.
 */
function inScope(run: Run, { sentence, index }: Clause, fields: readonly Field[]): Field[] {
  const named = fields.filter((field) => isNamedIn(sentence.text, field));
  // If the sentence has an id that no field belongs to, only results or calls that contain that id
  // are kept.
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

const termsOfCall = memoize((call: ToolCall) => termsOfName(`${call.name} ${call.argumentsText}`));

/**
 * Whether a call may have changed a field, so that its value on one side of the call says nothing
 * about the other side.
 */
function mayChange(run: Run, call: ToolCall, field: Field): boolean {
  if (!mayEdit(call) || call.result?.rejected || isCreationDate(field)) return false;
  const { id, record } = field.owner;
  if (call.name === record.call.name) return call.kind === 'edit';
  const touched = termsOfCall(call);
  if (nameOf(field).some((term) => touched.includes(term))) return true;
  // An edit can have changed a date only if its arguments or its result contain a date.
  const texts = call.argumentsText + (run.messages[call.result?.index ?? -1]?.text ?? '');
  if (dayOf(field) !== undefined && dateWordsIn(texts).length === 0) return false;
  // An edit can change a record's totals and statuses without naming them.
  const isOfRecord = [id, record.id].some((each) => each && call.argumentsText.includes(each));
  const isOfKind = termsOfName(record.call.name).some((term) => touched.includes(term));
  return (
    (isOfRecord || isOfKind) &&
    (/\d/.test(JSON.stringify(field.value)) || /stat|^is/i.test(field.key))
  );
}

/** Whether the field's value was still current when the clause was said. */
function isEvidence(run: Run, { index }: Clause, field: Field): boolean {
  const { call } = field.owner.record;
  if (
    call.by !== 'assistant' ||
    (call.kind === 'edit' && call.index > index && !isCreationDate(field))
  )
    return false;
  const shownAt = indexOf(field);
  const calls = between(callsOf(run), Math.min(index, shownAt), Math.max(index, shownAt));
  return !calls.some((each) => mayChange(run, each, field));
}

/**
 * Whether the same lookup later returned a value that confirms the claim, which shows that the
 * first result was stale.
 */
function wasOutOfDate({ results }: Surroundings, value: StatedValue, field: Field): boolean {
  const { name, argumentsText } = field.owner.record.call;
  const repeats = results.filter(
    ({ index, answers }) =>
      index > indexOf(field) && answers?.name === name && answers.argumentsText === argumentsText,
  );
  return repeats
    .flatMap(fieldsIn)
    .some((later) => later.path.join() === field.path.join() && value.agreesWith(later));
}

const termsIn = memoize(({ text }: Message) => new Set(termsOf(text)));

/**
 * Whether the user's own tool, such as their phone, reported this field. If so, the claim is not
 * about the agent's record.
 */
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
  // If a record was read more than once, the last reading before the claim replaces the earlier
  // ones.
  const readings = fields.filter(
    ({ key, owner }) => key === best.key && owner.id === best.owner.id,
  );
  const earlier = readings.map(indexOf).filter((index) => index < clause.index);
  const latest = earlier.reduce((a, b) => Math.max(a, b), -1);
  return readings.find(
    (field) =>
      indexOf(field) >= latest &&
      isEvidence(around.run, clause, field) &&
      !wasOutOfDate(around, value, field),
  );
}

export function contradictionsIn(clause: Clause, around: Surroundings): Contradiction[] {
  const finders = clause.mayAffirm ? FINDERS : PRESUMED_FINDERS;
  const found: Contradiction[] = [];
  for (const find of finders) {
    for (const value of find(clause, around)) {
      const field = contradicting(clause, value, around);
      if (field) found.push({ clause, value, field });
    }
  }
  return found;
}

/** A key that is equal for all contradictions of the same field of the same record. */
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
