import { visit } from 'jsonc-parser';
import { memoizeByWord } from '../../transcript/memoize';
import type { Span } from '../../transcript/span';
import { identifierWords, matchesOf } from '../../transcript/text';
import { spanOf, type Kind } from './candidate';
import { mentionsBirth } from './dates';

/** A string, number or property name of a JSON text. Its span includes any quote marks. */
export interface JsonText extends Span {
  text: string;
  /** The names of the fields that hold it, outermost first. A property name has none. */
  path: string[];
}

/** A value that a text gives as `name: value`, `name=value` or `<name>value</name>`. */
export interface Field extends Span {
  name: string;
  isQuoted: boolean;
}

const FIELD_NAME =
  /(?<![\p{L}\d_-])(\p{L}[\p{L}\d_-]{0,60}(?: [\p{L}\d_-]{1,20}){0,3})["'*]{0,2} {0,2}[:=](?:\*\*)?[ \t]{0,8}/gu;
const QUOTED_VALUE = /^(?:"([^"\n]*)"|'([^'\n]*)'|`([^`\n]*)`)/;
const ELEMENT = /<([\w-]{1,60})>([^<]{1,300})(?=<\/)/g;
/**
 * Long field names are cut to their last characters, because a name is processed again for each
 * value under it.
 */
const LONGEST_NAME = 60;
const LONGEST_VALUE = 300;

/**
 * Each entry has a kind, a pattern for the field's name and a pattern for its value. Both must
 * match.
 */
const FIELD_KINDS: [Kind, RegExp, RegExp][] = [
  [
    'PHONE',
    /\b(?:(?:tele|cell)?phones?|tel|tel[eé]fon[eo]?|(?:tele)?(?:fon|ruf)nummer|mobile|cell|fax|msisdn|whatsapp)(?: (?:numbers?|num|no|value|home|work|\d))?$/,
    /^\+?(?:[\s().-]{0,3}\d){7,15}(?: ?(?:x|ext\.?) ?\d+)?$/,
  ],
  [
    'CARD',
    /\b(?:(?<!(?:gift|sim|loyalty) )card|cc|pan)(?: (?:number|num|no))?$/,
    /^(?:\d[ -]?){13,19}$/,
  ],
  [
    'SECRET',
    /\b(?:pin|cv[vc]2?|otp|(?:pin|security|verification|recovery|mfa) codes?)$/,
    /^[\w-]{0,12}\d[\w-]{0,12}$/,
  ],
  [
    'SECRET',
    /\b(?:pass(?:word|wd|code|phrase|wort)(?: hash)?|contraseña|senha|secret|(?:api|access|secret|private) ?key|security answer)$/,
    /^(?!\W*$|[<[{$].*[>\]}]$|(?:true|false|null|none|str|string|required|expired|(?:in)?valid|(?:not )?set|reset|redacted)$)/i,
  ],
  ['SECRET', /(?<!(?:page|next|continuation) )\btoken$|\bcookie$/, /^(?=.{0,40}\d)\S{8}/],
];

/** A field's name as lower-case words, so that `dateOfBirth` and `date_of_birth` are the same. */
export const plainName = memoizeByWord((name) => identifierWords(name).join(' '));

/** The kind of personal data that a field holds, if any. `name` must come from `plainName`. */
export function kindOfField(name: string, value: string): Kind | undefined {
  const ending = name.split(' ').slice(-2).join(' ');
  if (
    mentionsBirth(ending) &&
    !/ (?:id|age|count|at|on|fee)$/.test(ending) &&
    /^[^\d]{0,12}\d.{0,24}$/.test(value)
  )
    return 'BIRTH_DATE';
  return FIELD_KINDS.find(([, names, values]) => names.test(name) && values.test(value))?.[0];
}

export function isIdField(name: string): boolean {
  return /\b(?:ids?|sku|imei|iccid|(?:order|tracking|invoice|serial)(?: number| no)?)$/.test(name);
}

/**
 * Lists the strings, numbers and keys of a JSON text. Numbers are copied as written, because
 * parsing would lose the last digits of a long one.
 */
export function textsInJson(json: string): JsonText[] {
  const texts: JsonText[] = [];
  visit(json, {
    onObjectProperty(text, start, length) {
      texts.push({ text, start, end: start + length, path: [] });
    },
    onLiteralValue(value: unknown, start, length, _line, _column, pathOf) {
      if (typeof value !== 'string' && typeof value !== 'number') return;
      const end = start + length;
      const text = typeof value === 'string' ? value : json.slice(start, end);
      const names = pathOf().filter((step) => typeof step === 'string');
      texts.push({ text, start, end, path: names.map((name) => name.slice(-LONGEST_NAME)) });
    },
  });
  return texts;
}

function labelledValues(text: string): Field[] {
  if (!/[:=]/.test(text)) return [];
  return matchesOf(text, FIELD_NAME).flatMap(({ 0: label, 1: name = '', index }) => {
    const start = index + label.length;
    const rest = text.slice(start, start + LONGEST_VALUE);
    const quoted = QUOTED_VALUE.exec(rest)?.[0];
    if (quoted) return { name, start: start + 1, end: start + quoted.length - 1, isQuoted: true };
    const bare = label.endsWith('=')
      ? /^[^\s&;,"')]+/
      : /^[^\s[{](?:(?![,;] [\w ]{1,30}[:=])[^\n|}"])*/;
    const value = bare.exec(rest)?.[0].replace(/(?<![\s.,;])[\s.,;]+$/, '');
    return value ? { name, start, end: start + value.length, isQuoted: false } : [];
  });
}

/** The fields of a text that is not JSON, or is only a piece of it. */
export function fieldsInText(text: string): Field[] {
  const elements = matchesOf(text, ELEMENT).map((match) => ({
    name: match[1] ?? '',
    ...spanOf(match),
    isQuoted: true,
  }));
  return [...elements, ...labelledValues(text)];
}
