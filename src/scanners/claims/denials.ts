import { nearestBefore } from '../../transcript/nearest';
import { identifierWords } from '../../transcript/text';
import { termsOf } from '../../transcript/words';
import { clausesOf, type Clause } from './clauses';
import { isLabel, isStatus, labelOf, type Field } from './fields';
import { vocabularyOf } from './naming';
import type { ValueFinder } from './stated-value';
import { fieldsWhere, type Surroundings } from './surroundings';

const DENIED_NAME = /^not (?:[a-z]+ )?([A-Z][A-Za-z]{2,30})$/;
const DENIED_STATUS = /(?:n['’]?t|\bnot) (?:even |been |yet )*([a-z]{2,20}ed)(?: it| out)? yet\b/i;

const labelFields = fieldsWhere(({ value }) => isLabel(value));

/**
 * The fields of the latest result that hold a name which the speaker denies, such as Leeds in "it
 * went to York, not Leeds".
 */
function namedIn(clause: Clause, name: string, around: Surroundings): Field[] {
  const before = clausesOf(clause.sentence).findLast(({ end }) => end < clause.start);
  if (!before?.statesUpTo(before.text.length)) return [];
  const latest = nearestBefore(around.results, clause.index);
  return labelFields(around).filter(
    (field) =>
      field.owner.record.message === latest && identifierWords(labelOf(field)).includes(name),
  );
}

/**
 * The status fields of the records that match the subject of a clause such as "the repair has not
 * started yet".
 */
function statusesIn(clause: Clause, position: number, around: Surroundings): Field[] {
  if (!clause.statesUpTo(position)) return [];
  const subject = termsOf(clause.text.slice(0, position)).slice(0, -1);
  return labelFields(around).filter(
    (field) =>
      isStatus(field) && subject.every((term) => vocabularyOf(field.owner.record).has(term)),
  );
}

/** Finds claims that deny a value which a record holds. */
export const denials: ValueFinder = (clause, around) => {
  const name = DENIED_NAME.exec(clause.text);
  const match = name ?? DENIED_STATUS.exec(clause.text);
  const word = match?.[1]?.toLowerCase();
  if (!match || word === undefined) return [];
  const terms = termsOf(word);
  return [
    {
      fields: name ? namedIn(clause, word, around) : statusesIn(clause, match.index, around),
      terms,
      agreesWith: (field) => !name && labelOf(field).toLowerCase() !== word,
      isToldBy: (told) => terms.every((term) => told.terms.includes(term)),
    },
  ];
};
