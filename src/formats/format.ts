import * as z from 'zod/v4';
import { Conversation, type MessageDraft } from '../transcript/conversation';
import { isJsonObject, type Json, type JsonObject } from '../transcript/json';
import { memoize } from '../transcript/memoize';
import type { Action, Domain, Expectation, Harness, Run } from '../transcript/run';
import { classifyTool } from '../transcript/tool-kinds';

/** What a reader finds of a run. Whatever the log does not say is left out. */
export interface RunDraft extends Partial<
  Omit<Run, 'position' | 'domain' | 'expected' | 'harness' | 'messages'>
> {
  expected?: Expectation<Pick<Action, 'name' | 'arguments'>> | undefined;
  harness?: Partial<Harness>;
  messages: MessageDraft[];
  /** What the reader did not know outside the messages, once for each time that it occurs. */
  notUnderstood?: string[] | undefined;
}

/** Reads one record. Throws if the record is not of the format's shape. */
export type RunReader = (record: Json) => RunDraft;

const compiledOf = memoize((schema: z.ZodType) => z.compile(schema));

/** A compiled schema parses several times as fast. Each is compiled once, when it is first needed. */
export function compiled<Parsed>(schema: z.ZodType<Parsed>): z.ZodType<Parsed> {
  return compiledOf(schema) as z.ZodType<Parsed>;
}

/** A reader for a format whose logs run large. */
export function readerOf<Parsed>(
  schema: z.ZodType<Parsed>,
  draftOf: (parsed: Parsed, record: Json) => RunDraft,
): RunReader {
  return (record) => draftOf(compiled(schema).parse(record), record);
}

/** One span of a trace. */
export interface TracePiece {
  trace: string;
  /** The traces of one session are one run. */
  session: string | undefined;
  /** Whether it is a model's or a tool's work. A trace with none is no conversation. */
  isAgentWork: boolean;
  /** What to call it if it joins no run. Unset where that loses nothing, as for an HTTP span. */
  description?: string | undefined;
  value: Json;
}

export interface Format {
  name: string;
  /** Set where runs are listed under this key of a top-level object, beside a header. */
  listKey?: string;
  /** The key of a record's list of messages, where it has one element for each. */
  messagesKey?: string | undefined;
  /** Set where the whole file is one run, and is read as a list of its records. */
  isOneRun?: true;
  /** Set where records hold spans in any order. A run is read as a list of their values. */
  piecesOf?: (record: Json) => TracePiece[];
  /** The fields that name a run and hold its conversation, so that grading it again changes none. */
  keyFields?: string[];
  /** What stays the same while a run grows, so that the user's labels stay with it. */
  identityOf?(record: Json): Json | undefined;
  /** The record, read by the list of messages that the user has chosen in the configuration. */
  withChosenList?(record: Json, path: string): Json;
  /** Given the file's first few records, and the key that they were listed under. */
  recognises(records: Json[], listKey: string | undefined): boolean;
  reader(header: JsonObject): RunReader;
  /** The record of `run`, which is the run of `source` up to message `at` and then differs. */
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
});

/** Who played a run that Untold exported, which most formats have no field for. */
export function provenanceOf(record: Json): Partial<RunDraft> | undefined {
  return isJsonObject(record) && 'untold' in record
    ? provenance.safeParse(record.untold).data
    : undefined;
}
