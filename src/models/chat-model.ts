import type { CallDraft } from '../transcript/conversation';
import type { JsonObject } from '../transcript/json';
import type { ToolSchema } from '../transcript/run';

export type ChatCall = CallDraft & { id: string };

/**
 * An answer as the server wrote it. Reasoning models need parts of it back in later requests, such
 * as the signature of their thoughts. It must be sent only to the model that wrote it.
 */
export type RawAnswer =
  { api: 'chat'; message: JsonObject } | { api: 'responses'; output: JsonObject[] };

export type ChatMessage =
  | { role: 'system' | 'user'; text: string }
  | { role: 'assistant'; text: string; calls: ChatCall[]; raw?: RawAnswer | undefined }
  | { role: 'tool'; text: string; callId: string };

export interface ChatRequest {
  messages: ChatMessage[];
  tools?: ToolSchema[];
  /** Forbids an answer in text. */
  mustCallTool?: boolean;
  /** The temperature is left out if the model refuses it. */
  temperature?: number | undefined;
  reasoningEffort?: string | undefined;
  maxTokens?: number;
  /** The JSON Schema of the answer. Not every server enforces it. */
  answerSchema?: JsonObject;
}

/** A request as it would be sent. */
export interface SampleRequest {
  model: string;
  request: ChatRequest;
}

export interface Usage {
  requests: number;
  inputTokens: number;
  outputTokens: number;
}

export interface ChatAnswer {
  text: string;
  reasoning: string | undefined;
  calls: CallDraft[];
  /** Set when the answer ran out of tokens. */
  isTruncated: boolean;
  /** A warning that the request had to be changed in a way that may affect the answer. */
  caveat?: string | undefined;
  raw?: RawAnswer;
  usage: Usage;
}

export interface ChatModel {
  readonly name: string;
  /** Rejects with a `ModelError`, or with the signal's reason. */
  complete(request: ChatRequest, signal: AbortSignal): Promise<ChatAnswer>;
}

export const NO_USAGE: Usage = { requests: 0, inputTokens: 0, outputTokens: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    requests: a.requests + b.requests,
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
  };
}
