import type { CallDraft, MessageDraft } from '../../transcript/conversation';
import type { Json } from '../../transcript/json';
import type { Participant, ToolSchema } from '../../transcript/run';

export interface ModelWork {
  input: MessageDraft[];
  output: MessageDraft[];
  tools: ToolSchema[];
  agent: Participant;
}

export interface ToolWork {
  call: CallDraft;
  result: string;
}

/** One span or observation, whichever convention recorded it. */
export interface Step {
  trace: string;
  id: string;
  parent: string | undefined;
  name?: string | undefined;
  /** In milliseconds. */
  start: number;
  end: number;
  /** The message of its failure, if it failed. */
  error: string | undefined;
  model?: ModelWork | undefined;
  tool?: ToolWork | undefined;
  /** What went into a step of any other kind, and what came out. */
  request?: string;
  answer?: string;
  /** The system prompt, where such a step has one beside its request. */
  instructions?: Json | undefined;
  isAgent?: boolean;
  /** Set on a guardrail or a grader. */
  isCheck?: boolean;
  notUnderstood?: string[];
}

/** A time in ISO 8601, or in any unit from seconds to nanoseconds since 1970. */
export function millisecondsOf(time: string): number {
  if (!/^[\d.]+$/.test(time))
    return Date.parse(time.replace(' ', 'T')) + subMilliseconds(time) || 0;
  let value = Number(time);
  while (value > 1e14) value /= 1000;
  return value < 1e11 ? value * 1000 : value;
}

function subMilliseconds(time: string): number {
  return Number(`0.${/\.\d{3}(\d+)/.exec(time)?.[1] ?? '0'}`);
}

/** A span's name often says what is done before it names the tool. */
export function toolNamedBy(spanName: string): string {
  return spanName.replace(/^(?:execute_tool|tools\/call|(?:running )?tool:) /i, '');
}

/** Google's ADK adds a span that sums up parallel calls, and OpenAI's agents one for a hand-off's effect. */
export function isRealCall(spanName: string): boolean {
  return !/\(merged|^handoff to /.test(spanName);
}
