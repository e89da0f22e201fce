import type {
  ResponseCreateParamsNonStreaming,
  ResponseInputItem,
} from 'openai/resources/responses/responses';
import type { ReasoningEffort } from 'openai/resources/shared';
import * as z from 'zod/v4';
import type { JsonObject } from '../transcript/json';
import type { ChatAnswer, ChatMessage, ChatRequest } from './chat-model';
import { ModelError } from './model-error';
import { usageIn } from './openai-usage';
import { toolNamed, wireName } from './openai-wire';

// Requests and answers of OpenAI's Responses API, which some models need for tools or reasoning.

function toItems(message: ChatMessage): (ResponseInputItem | JsonObject)[] {
  if (message.role === 'tool')
    return [{ type: 'function_call_output', call_id: message.callId, output: message.text }];
  if (message.role !== 'assistant') return [{ role: message.role, content: message.text }];

  const calls = message.calls.map(({ id, name, argumentsText }) => ({
    type: 'function_call',
    call_id: id,
    name,
    arguments: argumentsText,
  }));
  if (message.raw?.api !== 'responses')
    return message.text === '' ? calls : [{ role: 'assistant', content: message.text }, ...calls];
  // The model's own output items are sent back in order, without the calls that the harness did not
  // run.
  return message.raw.output.flatMap((item) => {
    if (item.type !== 'function_call') return [item];
    const call = calls.shift();
    return call ? [{ ...item, ...call }] : [];
  });
}

export function responsesBody(
  model: string,
  request: ChatRequest,
): ResponseCreateParamsNonStreaming {
  const { messages, tools = [], reasoningEffort, answerSchema: schema } = request;
  return {
    model,
    input: messages.flatMap(toItems) as ResponseInputItem[],
    tools: tools.map(({ name, description, parameters = null }) => ({
      type: 'function',
      name: wireName(name),
      description,
      parameters,
      // This API would otherwise make every optional argument required.
      strict: false,
    })),
    tool_choice: request.mustCallTool ? 'required' : undefined,
    temperature: request.temperature,
    reasoning:
      reasoningEffort === undefined ? undefined : { effort: reasoningEffort as ReasoningEffort },
    max_output_tokens: request.maxTokens,
    text: schema && { format: { type: 'json_schema', name: 'answer', strict: true, schema } },
    // The provider is told not to store the log, so its encrypted reasoning must be sent back with
    // each request.
    store: false,
    include: ['reasoning.encrypted_content'],
  };
}

const parts = z
  .array(z.looseObject({ text: z.string().optional(), refusal: z.string().optional() }))
  .nullish();

const item = z.looseObject({
  type: z.string(),
  content: parts,
  summary: parts,
  call_id: z.string().optional(),
  name: z.string().optional(),
  arguments: z.string().optional(),
});

const responseBody = z.object({
  status: z.string().default('completed'),
  incomplete_details: z.object({ reason: z.string().optional() }).nullish(),
  output: z.array(item),
});

/** The answer in a response, if it is of this API. Throws if the model refused or broke off. */
export function answerInResponse(
  response: unknown,
  request: ChatRequest,
  model: string,
): ChatAnswer | undefined {
  const parsed = responseBody.safeParse(response).data;
  if (!parsed) return undefined;
  const { status, incomplete_details, output } = parsed;
  const itemsOf = (type: string): typeof output => output.filter((each) => each.type === type);
  const said = itemsOf('message').flatMap(({ content }) => content ?? []);
  const thought = itemsOf('reasoning').flatMap(({ content, summary }) => content ?? summary ?? []);

  const ending = incomplete_details?.reason ?? status;
  const refusal = said.find((each) => each.refusal)?.refusal;
  if (refusal || ending === 'content_filter')
    throw new ModelError('refusal', model, refusal ?? 'content filter');
  const isTruncated = ending === 'max_output_tokens';
  if (status !== 'completed' && !isTruncated)
    throw new ModelError('failure', model, `the answer ended with "${ending}"`);
  return {
    text: said.map(({ text = '' }) => text).join('\n\n'),
    reasoning: thought.map(({ text = '' }) => text).join('\n\n') || undefined,
    calls: itemsOf('function_call').map(
      ({ call_id, name = '', arguments: argumentsText = '' }) => ({
        id: call_id,
        name: toolNamed(name, request.tools),
        argumentsText,
      }),
    ),
    isTruncated,
    raw: { api: 'responses', output: output as JsonObject[] },
    usage: usageIn(response, request, output),
  };
}
