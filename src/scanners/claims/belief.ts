import type { JsonPath } from '../../transcript/json';
import type { Policy } from '../../transcript/policy';
import type { ToolRecord } from '../../transcript/records';
import type { Sentence } from '../../transcript/sentences';
import type { Place, Span } from '../../transcript/span';

/** Something that was said, and that a tool result contradicts. */
export interface Belief {
  claim: Place;
  evidence: Place;
  /** What the record says, in a few words. */
  truth: string;
  /** Whether the claim can change what the agent may or should do. */
  matters: boolean;
  /** The first reply, after both the claim and the record, that gives the true fact. */
  correction?: Place | undefined;
  /** Undelivered text in which the agent wrote the true fact. */
  unsent?: Place | undefined;
  /** The first reply that takes the false claim up. */
  echo?: Place | undefined;
}

export type FalseStatement = Pick<Belief, 'claim' | 'evidence' | 'truth'>;

export interface Contradiction {
  /** Within the sentence. */
  claim: Span;
  record: ToolRecord;
  field: JsonPath;
  truth: string;
  /** The terms that name what the claim is about. */
  subject: readonly string[];
  isToldBy(sentence: Sentence): boolean;
}

export type RecordTest = (record: ToolRecord) => boolean;

export interface ClaimContext {
  policy: Policy;
  /** Every record of the run. */
  records: readonly ToolRecord[];
  /** Of the records that pass the test: those whose id is in the sentence, or else in its message. */
  identified(test: RecordTest): ToolRecord[];
  /** Those that the sentence singles out, by id or by a thing that they list. */
  named(test: RecordTest): ToolRecord[];
  /** Those that the conversation named last. */
  topic(test: RecordTest): ToolRecord[];
  /** The one that the user goes on to confirm as the record that they meant. */
  confirmed(test: RecordTest): ToolRecord[];
  /** Those that the user names at any time. */
  namedByUser(test: RecordTest): ToolRecord[];
  /** Those that the sentence can be about: the named, else the topic, else all. */
  inScope(test: RecordTest): ToolRecord[];
}

/** Finds one kind of claim in a sentence, and checks it against the records. */
export type ClaimReader = (sentence: Sentence, context: ClaimContext) => Contradiction[];
