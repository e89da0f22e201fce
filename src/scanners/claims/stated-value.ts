import type { Sentence } from '../../transcript/sentences';
import type { Clause } from './clauses';
import type { Field } from './fields';
import type { Surroundings } from './surroundings';

/** A value that a clause puts forward, with the fields that the words around it name. */
export interface StatedValue {
  /** The fields that it may be about, the best named first. */
  fields: Field[];
  /** The terms of the value as it was said. */
  terms: readonly string[];
  agreesWith(field: Field): boolean;
  /** Whether a sentence gives the field's true value. */
  isToldBy(sentence: Sentence, field: Field): boolean;
  /** What a reader needs beside the field to see the contradiction. */
  remark?(field: Field): string | undefined;
}

export type ValueFinder = (clause: Clause, surroundings: Surroundings) => StatedValue[];
