import { matchesOf } from '../../transcript/text';
import { termsOf } from '../../transcript/words';
import { nameOf, type Field } from './fields';
import type { StatedValue, ValueFinder } from './stated-value';
import { fieldsWhere, toolTextOf } from './surroundings';

const LETTERED = /\b([A-Za-z]{3,20}) (?:is )?([A-HJ-Z]\d{0,3}|\d{1,3}[A-Z])\b(?![-'’])/g;
const LAST_DIGITS = /\bend(?:s|ing)(?: in| with)? (\d{4})\b/gi;
const LAST_DIGITS_KEY = /last_?(?:4|four)|ending/i;
/**
 * Last digits are compared only if they are said to be on record, since the user may have a second
 * card or account.
 */
const ON_RECORD = /\bon (?:file|record)\b|\bgo(?:es|ing) (?:in)?to\b/i;

function codeOf({ value }: Field): string {
  return typeof value === 'string'
    ? (/^(?:[A-Z]\d{0,3}|\d{1,3}[A-Z]|\d{4})$/.exec(value)?.[0] ?? '')
    : '';
}

const codeFields = fieldsWhere((field) => codeOf(field) !== '');

function statedCode(code: string, fields: Field[]): StatedValue {
  return {
    fields,
    terms: termsOf(code),
    agreesWith: (field) => code.startsWith(codeOf(field)) || codeOf(field).startsWith(code),
    isToldBy: ({ text }, field) => text.split(/\W+/).includes(codeOf(field)),
  };
}

/**
 * Finds short codes that follow their field's name, as in "we are in zone C" or "the one on file
 * ends in 1234".
 */
export const codes: ValueFinder = (clause, around) => {
  const { text } = clause;
  const lettered = matchesOf(text, LETTERED).flatMap(({ 1: noun = '', 2: code = '', index }) => {
    if (!clause.statesUpTo(index) || !clause.affirms(index)) return [];
    const [term = ''] = termsOf(noun);
    return statedCode(
      code,
      codeFields(around).filter((field) => nameOf(field).includes(term)),
    );
  });
  const digits = matchesOf(text, LAST_DIGITS).flatMap(({ 1: code = '', index }) => {
    if (!ON_RECORD.test(text) || !clause.statesUpTo(index) || toolTextOf(around).includes(code))
      return [];
    return statedCode(
      code,
      codeFields(around).filter(({ key }) => LAST_DIGITS_KEY.test(key)),
    );
  });
  return [...lettered, ...digits];
};
