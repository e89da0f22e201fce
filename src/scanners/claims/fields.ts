import {
  formatPath,
  isJsonObject,
  type Json,
  type JsonObject,
  type JsonPath,
} from '../../transcript/json';
import type { JsonLeaf } from '../../transcript/leaves';
import { memoize, memoizeByWord } from '../../transcript/memoize';
import { isIdKey, keyOf, recordsIn, targetOf, type ToolRecord } from '../../transcript/records';
import type { Message } from '../../transcript/run';
import { excerpt, identifierWords } from '../../transcript/text';
import { termsOf, termsOfName, wordSet } from '../../transcript/words';

const LONGEST_LABEL = 40;
const SHORTEST_ID = 3;
const KEY_FILLER = wordSet(`is has num count current enabled active included required flag opt opted
  date time at utc iso local value cents pence minor usd eur gbp per`);
const OFFER_NAME =
  /availab(?:le_|le[A-Z]|ility)|option|alternative|offers|slots|variants|catalog|promo|quote/i;
const NAME_KEY = /^(?:name|title|label|feature|item|type|kind)$/i;

const termsOfKey = memoizeByWord((key): readonly string[] =>
  identifierWords(key).flatMap((word) => (KEY_FILLER.has(word) ? [] : termsOf(word))),
);

const namesOffer = memoizeByWord((name) => OFFER_NAME.test(name));

/** The object, at any depth of a record, that holds a field. */
export class Owner {
  readonly id: string | undefined;
  private knownTerms: ReadonlySet<string> | undefined;
  private knownSpokenIds: string[] | undefined;

  constructor(
    readonly record: ToolRecord,
    readonly path: JsonPath,
    readonly value: JsonObject,
    parent?: Owner,
  ) {
    const idKey = parent && Object.keys(value).find(isIdKey);
    const ownId = idKey === undefined ? undefined : value[idKey];
    this.id = typeof ownId === 'string' ? ownId : (parent?.id ?? record.id);
  }

  /** The ids by which a person might refer to it. A very short id would match by chance. */
  get spokenIds(): readonly string[] {
    const { id, isListed } = this.record;
    return (this.knownSpokenIds ??= [...new Set([this.id, isListed ? undefined : id])]
      .filter((each): each is string => each !== undefined && each.length >= SHORTEST_ID)
      .map((each) => each.replace(/^#/, '')));
  }

  /** The terms by which a person might refer to it: its tool, its keys and its short texts. */
  get terms(): ReadonlySet<string> {
    if (this.knownTerms) return this.knownTerms;
    const keys = this.path.filter((step) => typeof step === 'string');
    const ids = Object.keys(this.value).filter(isIdKey);
    const labels = Object.values(this.value).filter(isLabel);
    const names = [this.record.call.name, ...keys, ...ids, ...labels];
    return (this.knownTerms = new Set(names.flatMap(termsOfName)));
  }
}

export interface Field {
  owner: Owner;
  key: string;
  /** The path from the top of the record. */
  path: JsonPath;
  /**
   * A list is a field too, so that its length can be compared. Each element also has its own field.
   */
  value: JsonLeaf['value'] | Json[];
}

/** Every field is tested many times, and a pattern is slow, so ASCII is told by comparing. */
function opensWithLetter(text: string): boolean {
  const first = text.charAt(0);
  if (first > '~') return /^\p{L}/u.test(text);
  return (first >= 'a' && first <= 'z') || (first >= 'A' && first <= 'Z');
}

export function isLabel(value: unknown): value is string {
  return typeof value === 'string' && value.length <= LONGEST_LABEL && opensWithLetter(value);
}

export function isStatus({ key }: Field): boolean {
  return /status|state|stage|decision/i.test(key);
}

export function labelOf({ value }: Field): string {
  return isLabel(value) ? value : '';
}

/**
 * Whether a record describes something on offer, such as a search result, and not something that
 * the user has.
 */
function isOffer({ call, isListed }: ToolRecord): boolean {
  return namesOffer(call.name) || (isListed && /search/i.test(call.name) && !targetOf(call));
}

/** Every field of a result, at any depth, except those that describe something on offer. */
export const fieldsIn = memoize((result: Message): readonly Field[] => {
  const fields: Field[] = [];
  const visit = (owner: Owner, key: string, path: JsonPath, value: Json): void => {
    if (typeof value === 'object' && namesOffer(key)) return;
    if (isJsonObject(value)) visitOwner(new Owner(owner.record, path, value, owner));
    else fields.push({ owner, key, path, value });
    if (Array.isArray(value))
      value.forEach((element, position) => visit(owner, key, [...path, position], element));
  };
  const visitOwner = (owner: Owner): void => {
    for (const key in owner.value)
      visit(owner, key, [...owner.path, key], owner.value[key] ?? null);
  };
  for (const record of recordsIn(result))
    if (!isOffer(record)) visitOwner(new Owner(record, [], record.value));
  return fields;
});

/**
 * The terms that name a field. If the key is generic, such as `enabled`, the name of the enclosing
 * object is used.
 */
export function nameOf({ key, owner }: Field): readonly string[] {
  const terms = termsOfKey(key);
  if (terms.length > 0) return terms;
  const name = Object.entries(owner.value).find(([other]) => NAME_KEY.test(other))?.[1];
  return termsOfKey(isLabel(name) ? name : keyOf(owner.path));
}

/** The terms that name the object that holds a field: `deposit` for `deposit.amount`. */
export function holderOf({ owner }: Field): readonly string[] {
  return termsOfKey(keyOf(owner.path));
}

export function describeField({ path, value }: Field): string {
  const name = formatPath(path);
  return excerpt(Array.isArray(value) ? `${value.length} in ${name}` : `${name}: ${String(value)}`);
}

/** Whether a text gives the id of the thing that a field belongs to. */
export function isNamedIn(text: string, { owner }: Field): boolean {
  return owner.spokenIds.some((id) => text.includes(id));
}
