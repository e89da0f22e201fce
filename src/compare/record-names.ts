import { isJsonObject, type Json, type JsonObject } from '../transcript/json';
import { memoize, memoizeByWord } from '../transcript/memoize';
import { isIdKey, recordsOf, type ToolRecord } from '../transcript/records';
import type { Run } from '../transcript/run';
import { identifierWords } from '../transcript/text';
import { termsOfName } from '../transcript/words';

/** An object in a tool result that has both an id and a name. */
export interface NamedRecord {
  name: string;
  value: JsonObject;
  /** Stems that say what kind of thing it is, from its keys and from the tool that returned it. */
  kind: readonly string[];
}

const NAME_KEYS = ['name', 'full name', 'display name', 'title', 'label', 'model'];
/** Items under these keys are variants of their parent record, and share its name. */
const VARIANTS_KEY = /^(?:variants|variations|skus)$/i;
/** A number this short may also be an amount or another kind of id, so its kind must match too. */
const SHORT_NUMBER = /^\d{1,7}$/;
const ID_WORDS = new Set(['id', 'ids', 'number', 'code', 'ref', 'reference']);

/** What an id field is the id of: `payment method` for `payment_method_id`, and nothing for `id`. */
export const subjectOfKey = memoizeByWord((key) => {
  const words = identifierWords(key);
  const end = words.findIndex((word) => ID_WORDS.has(word));
  return (end === -1 ? words : words.slice(0, end)).join(' ');
});

const spacedKey = memoizeByWord((key) => identifierWords(key).join(' '));
const mayHoldName = memoizeByWord(
  (key) => NAME_KEYS.includes(spacedKey(key)) || spacedKey(key).endsWith(' name'),
);
const holdsVariants = memoizeByWord((key) => VARIANTS_KEY.test(key));

/** A product's variants often have a `sku` and no other id. */
export function isIdOrSkuKey(key: string): boolean {
  return isIdKey(key) || key === 'sku';
}

function kindOfKey(key: string): readonly string[] {
  return termsOfName(subjectOfKey(key));
}

/**
 * The key of an object's own id. An object may also hold other records' ids, which must not get its
 * name.
 */
function ownIdKey(object: JsonObject, context: readonly string[]): string | undefined {
  const keys = Object.keys(object).filter(
    (key) => isIdOrSkuKey(key) && ['string', 'number'].includes(typeof object[key]),
  );
  if (keys.length <= 1) return keys[0];
  return (
    keys.find((key) => subjectOfKey(key) === '') ??
    context.map((term) => keys.find((key) => kindOfKey(key).includes(term))).find(Boolean) ??
    keys[0]
  );
}

function nameIn(object: JsonObject, subject: string): string | undefined {
  const keys = Object.keys(object).filter(mayHoldName);
  if (keys.length === 0) return undefined;
  const fields = new Map(keys.map((key) => [spacedKey(key), object[key]]));
  const textOf = (key: string): string | undefined => {
    const value = fields.get(key);
    return typeof value === 'string' && value.trim() !== '' ? value : undefined;
  };
  const name = [`${subject} name`, ...NAME_KEYS].map(textOf).find(Boolean);
  if (name) return name;
  const [first, last] = [textOf('first name'), textOf('last name')];
  if (first && last) return `${first} ${last}`;
  return isJsonObject(object.name) ? nameIn(object.name, subject) : undefined;
}

/**
 * Adds the id from the call's arguments to a result that has none, as `get_user` may not return
 * `user_id`.
 */
function withOwnId({ value, call, path }: ToolRecord): JsonObject {
  if (path.length > 0 || Object.keys(value).some(isIdKey)) return value;
  const tool = termsOfName(call.name);
  const ids = Object.entries(call.arguments ?? {}).filter(
    ([key]) => isIdKey(key) && kindOfKey(key).every((term) => tool.includes(term)),
  );
  return { ...Object.fromEntries(ids), ...value };
}

/**
 * Indexes a run's named records by id and then by name, since a run may show one record many times.
 */
const namedRecordsOf = memoize((run: Run) => {
  const records = new Map<string, Map<string, NamedRecord>>();
  const visit = (value: Json, context: readonly string[], sharedName?: string): void => {
    if (Array.isArray(value)) for (const element of value) visit(element, context, sharedName);
    if (!isJsonObject(value)) return;
    const idKey = ownIdKey(value, context);
    const needsName = idKey !== undefined || Object.keys(value).some(holdsVariants);
    const name = needsName ? (nameIn(value, subjectOfKey(idKey ?? '')) ?? sharedName) : undefined;
    if (idKey !== undefined && name !== undefined) {
      const id = (value[idKey] as string | number).toString();
      const kind = subjectOfKey(idKey) === '' ? context : kindOfKey(idKey);
      const byName = records.get(id) ?? new Map<string, NamedRecord>();
      if (!byName.has(name)) byName.set(name, { name, value, kind });
      records.set(id, byName);
    }
    for (const key in value) {
      const child = value[key];
      if (typeof child !== 'object') continue;
      if (holdsVariants(key)) visit(child, termsOfName(key), name);
      else if (idKey !== undefined) visit(child, termsOfName(key));
      // An object with no id is only a wrapper, so its context is passed down to its children.
      else visit(child, [...termsOfName(key), ...context], sharedName);
    }
  };
  for (const record of recordsOf(run)) visit(withOwnId(record), termsOfName(record.call.name));
  return records;
});

/**
 * The record that an argument refers to. Undefined if the runs give that id no name, or several.
 */
export function namedRecord(
  runs: readonly Run[],
  key: string,
  id: string,
): NamedRecord | undefined {
  const candidates = runs
    .flatMap((run) => [...(namedRecordsOf(run).get(id)?.values() ?? [])])
    .filter(
      ({ kind }) => !SHORT_NUMBER.test(id) || kindOfKey(key).some((term) => kind.includes(term)),
    );
  const [first] = candidates;
  return candidates.every(({ name }) => name === first?.name) ? first : undefined;
}
