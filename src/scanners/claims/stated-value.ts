import type { Sentence } from '../../transcript/sentences';
import type { Clause } from './clauses';
import type { Field } from './fields';
import type { Surroundings } from './surroundings';

/** A value that a clause states, with the fields that it may refer to. */
export interface StatedValue {
  /** The fields that the value may refer to, with the best match first. */
  fields: Field[];
  /** The terms of the value as it was said. */
  terms: readonly string[];
  agreesWith(field: Field): boolean;
  /** Whether a sentence gives the field's true value. */
  isToldBy(sentence: Sentence, field: Field): boolean;
  /** Extra detail that is shown beside the field, to make the contradiction clear. */
  remark?(field: Field): string | undefined;
}

export type ValueFinder = (clause: Clause, surroundings: Surroundings) => StatedValue[];
