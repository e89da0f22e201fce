import { formatPath, isJsonObject, type Json } from '../transcript/json';
import { leavesOf } from '../transcript/leaves';
import { isIdKey, keyOf, targetOf } from '../transcript/records';
import type { Action, Run } from '../transcript/run';
import { counted, excerpt, identifierWords } from '../transcript/text';
import { termsOfName } from '../transcript/words';
import { argumentChanges, type ArgumentChange } from './argument-changes';
import type { EditDifference } from './edit-diff';
import { isIdOrSkuKey, namedRecord, subjectOfKey, type NamedRecord } from './record-names';

const MOST_LISTED = 3;
const LONGEST_VALUE = 40;

/**
 * Verbs whose object is the list in the call's arguments, as in "return these items", with their
 * past tenses.
 */
const PAST_TENSES = new Map(
  Object.entries({
    add: 'added',
    book: 'booked',
    cancel: 'cancelled',
    delete: 'deleted',
    exchange: 'exchanged',
    refund: 'refunded',
    remove: 'removed',
    return: 'returned',
  }),
);

/** The endings of sentences, for a comparison with the task and for one with a golden run. */
const ENDINGS = {
  task: {
    extra: 'which the task does not expect',
    missing: 'which the task expects',
    instead: 'where the task expects',
  },
  golden: {
    extra: 'unlike the passing run',
    missing: 'unlike the passing run',
    instead: 'where the passing run has',
  },
};

export interface EditContext {
  /** The runs in whose tool results ids are looked up. */
  runs: readonly Run[];
  comparedWith: keyof typeof ENDINGS;
}

/**
 * The context for describing the results of `editMistakesOf`, which compares with the task's
 * expected edits if there are any.
 */
export function mistakeContext(run: Run, golden: Run | undefined): EditContext {
  return { runs: golden ? [run, golden] : [run], comparedWith: run.expected ? 'task' : 'golden' };
}

function listed(phrases: readonly string[]): string {
  const more = phrases.length - MOST_LISTED;
  const parts = more > 0 ? [...phrases.slice(0, MOST_LISTED), `${more} more`] : [...phrases];
  const last = parts.pop() ?? '';
  return parts.length > 0 ? `${parts.join(', ')} and ${last}` : last;
}

function recordOf(
  runs: readonly Run[],
  key: string,
  value: Json | undefined,
): NamedRecord | undefined {
  const canBeId = typeof value === 'string' || typeof value === 'number';
  return canBeId ? namedRecord(runs, key, String(value)) : undefined;
}

/** The words that tell a record from another of the same name, such as its colour. */
function differencesOf(record: NamedRecord, other: NamedRecord): string[] {
  const theirs = new Map(leavesOf(other.value).map(({ path, value }) => [formatPath(path), value]));
  return leavesOf(record.value).flatMap(({ path, value }) => {
    const their = theirs.get(formatPath(path));
    const differs = typeof value === 'string' && their !== undefined && their !== value;
    return differs && !isIdOrSkuKey(keyOf(path)) ? excerpt(value, LONGEST_VALUE) : [];
  });
}

/**
 * Describes an id by its record's name, or else by its kind and id. Any other value is shown as it
 * is.
 */
function describeValue(runs: readonly Run[], key: string, value: Json, rival?: Json): string {
  if (isJsonObject(value)) {
    const idKey = Object.keys(value).find(isIdKey);
    if (idKey !== undefined) return describeValue(runs, idKey, value[idKey] ?? null);
  }
  if (typeof value === 'object') {
    const parts = leavesOf(value).map((leaf) => String(leaf.value));
    return excerpt(parts.join(' '), LONGEST_VALUE) || 'nothing';
  }
  const text = excerpt(String(value), LONGEST_VALUE);
  const record = recordOf(runs, key, value);
  if (!record && isIdKey(key)) return excerpt(`${subjectOfKey(key)} ${text}`);
  if (!record) return typeof value === 'string' ? `“${text}”` : text;
  const name = `“${excerpt(record.name, LONGEST_VALUE)}”`;
  const other = recordOf(runs, key, rival);
  if (other?.name !== record.name) return name;
  return `${name} (${differencesOf(record, other).slice(0, MOST_LISTED).join(', ') || text})`;
}

/** A tool's name, and the record that the call is about. */
export function describeAction(action: Action, runs: readonly Run[]): string {
  const target = targetOf(action);
  const [key, value] =
    Object.entries(action.arguments ?? {}).find(
      ([name, given]) => isIdKey(name) && typeof given !== 'object' && String(given) === target,
    ) ?? [];
  const tool = excerpt(action.name);
  return key === undefined ? tool : `${tool} for ${describeValue(runs, key, value ?? null)}`;
}

/**
 * The verb of the tool's name, if the changed list is its object: "return" for `item_ids` in
 * `return_items`.
 */
function verbFor(
  call: Action,
  { keys, isInList }: ArgumentChange,
): { present: string; past: string } | undefined {
  const [present = ''] = identifierWords(call.name);
  const past = PAST_TENSES.get(present);
  const subject = termsOfName(subjectOfKey(keys.join(' ')));
  const isActedOn = subject.every((term) => termsOfName(call.name).includes(term));
  return past && isInList && isActedOn ? { present, past } : undefined;
}

/** An argument that two calls give differently. A side that has no such value is empty. */
export interface DifferingArgument {
  field: string;
  actual: string;
  wanted: string;
}

function inWords(
  { keys, actual, wanted }: ArgumentChange,
  runs: readonly Run[],
): DifferingArgument {
  const key = keys.at(-1) ?? '';
  return {
    field: excerpt(keys.flatMap(identifierWords).join(' '), LONGEST_VALUE),
    actual: listed(actual.map((value) => describeValue(runs, key, value, wanted[0]))),
    wanted: listed(wanted.map((value) => describeValue(runs, key, value, actual[0]))),
  };
}

/** The arguments in which two calls of one tool differ. Ids are shown as their records' names. */
export function differingArguments(
  actual: Action,
  wanted: Action,
  runs: readonly Run[],
): DifferingArgument[] {
  return argumentChanges(actual, wanted).map((change) => {
    const words = inWords(change, runs);
    const isOrderOnly = words.actual === '' && words.wanted === '';
    return isOrderOnly ? { ...words, actual: 'in one order', wanted: 'in another order' } : words;
  });
}

function describeChange(call: Action, change: ArgumentChange, context: EditContext): string {
  const { keys, isInList } = change;
  const endings = ENDINGS[context.comparedWith];
  const key = keys.at(-1) ?? '';
  const tool = excerpt(call.name);
  const { field, actual: ours, wanted: theirs } = inWords(change, context.runs);
  const verb = verbFor(call, change);

  if (ours && theirs) {
    const choice = isIdKey(key) || isInList ? `Chose ${ours}` : `Set ${field} to ${ours}`;
    return `${choice} in ${tool}, ${endings.instead} ${theirs}`;
  }
  if (ours && verb) return `Also ${verb.past} ${ours}, ${endings.extra}`;
  if (ours && isInList) return `Also included ${ours} in ${tool}, ${endings.extra}`;
  if (ours) return `Set ${field} to ${ours} in ${tool}, ${endings.extra}`;
  if (theirs && verb) return `Did not ${verb.present} ${theirs}, ${endings.missing}`;
  if (theirs && isInList) return `Did not include ${theirs} in ${tool}, ${endings.missing}`;
  if (theirs) return `Gave no ${field} in ${tool}, ${endings.instead} ${theirs}`;
  return `Listed the ${field} of ${tool} in one order, ${endings.instead} another`;
}

/** A sentence, without its full stop, for each way in which an edit differs. There is at least one. */
function sentencesOn(difference: EditDifference, context: EditContext): string[] {
  const { kind, actual, wanted } = difference;
  const endings = ENDINGS[context.comparedWith];
  if (kind === 'missing')
    return [`Never called ${describeAction(wanted, context.runs)}, ${endings.missing}`];
  if (kind === 'extra') return [`Called ${describeAction(actual, context.runs)}, ${endings.extra}`];
  if (!actual.arguments)
    return [`Called ${excerpt(actual.name)} with arguments that cannot be read`];
  const changes = argumentChanges(actual, wanted);
  if (changes.length === 0)
    return [`Called ${excerpt(actual.name)}, ${endings.instead} other arguments`];
  return changes.map((change) => describeChange(actual, change, context));
}

/** The first way in which an edit differs, as a headline. */
export function summariseDifference(difference: EditDifference, context: EditContext): string {
  return sentencesOn(difference, context)[0] ?? '';
}

export function describeEditDifference(difference: EditDifference, context: EditContext): string {
  const sentences = sentencesOn(difference, context);
  const more = sentences.length - MOST_LISTED;
  const rest = more > 0 ? [`It has ${counted(more, 'more difference')}`] : [];
  return `${[...sentences.slice(0, MOST_LISTED), ...rest].join('. ')}.`;
}
