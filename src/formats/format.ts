import * as z from 'zod/v4';
import { Conversation, type MessageDraft } from '../transcript/conversation';
import { isJsonObject, type Json, type JsonObject } from '../transcript/json';
import { memoize } from '../transcript/memoize';
import type { Action, Domain, Expectation, Harness, Run } from '../transcript/run';
import { classifyTool } from '../transcript/tool-kinds';

/** The facts that a reader finds about a run. Whatever the log does not say is left out. */
export interface RunDraft extends Partial<
  Omit<Run, 'position' | 'domain' | 'expected' | 'harness' | 'messages'>
> {
  expected?: Expectation<Pick<Action, 'name' | 'arguments'>> | undefined;
  harness?: Partial<Harness>;
  messages: MessageDraft[];
  /**
   * The parts outside the messages that the reader did not recognise, with one entry for each
   * occurrence.
   */
  notUnderstood?: string[] | undefined;
}

/** Reads one record. Throws if the record is not of the format's shape. */
export type RunReader = (record: Json) => RunDraft;

const compiledOf = memoize((schema: z.ZodType) => z.compile(schema));

/** A compiled schema parses several times as fast. Each is compiled once, when it is first needed. */
export function compiled<Parsed>(schema: z.ZodType<Parsed>): z.ZodType<Parsed> {
  return compiledOf(schema) as z.ZodType<Parsed>;
}

/** Makes a reader that uses a compiled schema, for formats with large logs. */
export function readerOf<Parsed>(
  schema: z.ZodType<Parsed>,
  draftOf: (parsed: Parsed, record: Json) => RunDraft,
): RunReader {
  return (record) => draftOf(compiled(schema).parse(record), record);
}

/** One span of a trace. */
export interface TracePiece {
  trace: string;
  /** Traces with the same session form one run. */
  session: string | undefined;
  /** Whether the span is a model call or a tool call. A trace with no such span is not a run. */
  isAgentWork: boolean;
  /**
   * How to name the span in a warning if it belongs to no run. Undefined if it needs no warning, as
   * for an HTTP span.
   */
  description?: string | undefined;
  value: Json;
}

export interface Format {
  name: string;
  /** The top-level key that lists the runs, if the file is an object with a header. */
  listKey?: string;
  /** The key of a record's messages, if that list has exactly one element for each message. */
  messagesKey?: string | undefined;
  /** True if the whole file is one run. The reader is then given a list of all its records. */
  isOneRun?: true;
  /**
   * Splits a record into spans, for formats whose spans come in any order. The reader is then given
   * a list of one run's spans.
   */
  piecesOf?: (record: Json) => TracePiece[];
  /**
   * The fields that are hashed to key stored results. They hold the run's name and conversation, so
   * regrading a run does not change its key.
   */
  keyFields?: string[];
  /**
   * Returns a part of the record that stays the same while the run grows, so that the user's labels
   * stay with the run.
   */
  identityOf?(record: Json): Json | undefined;
  /** Applies the configuration's `messagesKey` to a record. */
  withChosenList?(record: Json, path: string): Json;
  /**
   * Whether a file is in this format, given its first few records and the key that they were listed
   * under.
   */
  recognises(records: Json[], listKey: string | undefined): boolean;
  reader(header: JsonObject): RunReader;
  /** Writes `run` as a record. The run is the same as `source` up to message `at`. */
  write?(source: JsonObject, run: Run, at: number): JsonObject;
  /** The header for a log of these runs, given that of the log that they came from. */
  writeHeader?(source: JsonObject, runs: readonly Run[]): JsonObject;
}

const PLAIN_CHAT: Harness = {
  callStyle: 'native',
  deliversTextBesideCalls: true,
  runsFirstCallOnly: false,
  initialState: undefined,
};

export function runFrom(draft: RunDraft, position: number, domain: Domain): Run {
  const harness = { ...PLAIN_CHAT, ...draft.harness };
  const setting = { harness, domain, tools: draft.tools ?? [] };
  const { messages } = Conversation.of(setting, draft.messages);
  const expected = draft.expected && {
    ...draft.expected,
    actions: draft.expected.actions.map((step) => ({
      ...step,
      ...classifyTool(step.name, setting),
    })),
  };
  return {
    outcome: 'ungraded',
    tools: [],
    agent: {},
    user: {},
    ...draft,
    position,
    domain,
    harness,
    expected,
    messages,
  };
}

export const participant = z.object({ model: z.string(), temperature: z.number().optional() });
const provenance = z.object({
  agent: participant,
  user: participant,
  variant: z.string().optional(),
  loggedPolicyHash: z.string().optional(),
});

/**
 * The models and the variant of a run that Untold exported. They are kept under `untold`, since
 * most formats have no field for them.
 */
export function provenanceOf(record: Json): Partial<RunDraft> | undefined {
  return isJsonObject(record) && 'untold' in record
    ? provenance.safeParse(record.untold).data
    : undefined;
}
