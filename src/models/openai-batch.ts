import * as z from 'zod/v4';
import { tryParseJson } from '../transcript/json';
import type { ChatAnswer, ChatRequest } from './chat-model';
import { faultInText, ModelError } from './model-error';
import { answerInCompletion, completionBody } from './openai-completion';
import { providerError } from './provider-error';

// Writes and reads the files of OpenAI's Batch API, which vLLM and other services also accept.

/**
 * A batch request cannot be retried if the model refuses a parameter, so it sets no temperature or
 * token limit.
 */
export function batchLine(
  id: string,
  model: string,
  { messages, answerSchema }: ChatRequest,
): string {
  const body = completionBody(model, { messages, answerSchema });
  return JSON.stringify({ custom_id: id, method: 'POST', url: '/v1/chat/completions', body });
}

/** Whether a text starts like a line that `batchLine` wrote. */
export function isBatchLine(text: string): boolean {
  return /^\{"custom_id":"[\w-]+","method":"POST"/.test(text);
}

const outputLine = z
  .object({
    custom_id: z.string(),
    response: z.object({ body: z.json().optional() }).nullish(),
    error: z.json().optional(),
  })
  .refine(({ response, error }) => response ?? error);

function outcomeOf(
  { response, error }: z.infer<typeof outputLine>,
  model: string,
): ChatAnswer | ModelError {
  try {
    const answer = error ? undefined : answerInCompletion(response?.body, { messages: [] }, model);
    if (answer) return answer;
  } catch (refusal) {
    if (refusal instanceof ModelError) return refusal;
    throw refusal;
  }
  const { code, message } = providerError(error ?? response?.body);
  const text = typeof code === 'string' ? `${code}: ${message}` : message;
  return new ModelError(faultInText(text) ?? 'failure', model, text);
}

export interface BatchOutput {
  /** By `custom_id`. */
  answers: Map<string, ChatAnswer | ModelError>;
  problems: string[];
}

/** Throws, saying why, if the text holds lines and none of them is an answer. */
export function parseBatchOutput(text: string, model: string): BatchOutput {
  const output: BatchOutput = { answers: new Map(), problems: [] };
  for (const [position, line] of text.split('\n').entries()) {
    if (line.trim() === '') continue;
    const parsed = outputLine.safeParse(tryParseJson(line)).data;
    if (!parsed) {
      output.problems.push(`Line ${position + 1} is not a whole answer of a batch service.`);
      continue;
    }
    // A file may join the outputs of several batches. If an id repeats, an answer is kept over an
    // error.
    const outcome = outcomeOf(parsed, model);
    if (!(outcome instanceof ModelError) || !output.answers.has(parsed.custom_id))
      output.answers.set(parsed.custom_id, outcome);
  }
  if (output.answers.size === 0 && output.problems.length > 0) {
    throw new Error(
      'The file holds no answers. Give the output of the batch service: UTF-8 JSON Lines, each with a custom_id and a response.',
    );
  }
  return output;
}
