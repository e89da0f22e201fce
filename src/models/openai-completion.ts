import * as z from 'zod/v4';
import { estimateTokens, type ChatAnswer, type ChatRequest } from './chat-model';
import { ModelError } from './model-error';
import { toolNamed } from './openai-wire';

const toolCall = z.object({
  id: z.string().nullish(),
  function: z.object({ name: z.string(), arguments: z.string() }),
});

const choice = z.object({
  finish_reason: z.string().nullish(),
  message: z.object({
    content: z.string().nullish(),
    refusal: z.string().nullish(),
    reasoning_content: z.string().nullish(),
    reasoning: z.string().nullish().catch(null),
    tool_calls: z.array(toolCall).nullish(),
  }),
});

const completion = z.object({
  choices: z.tuple([choice], choice),
  usage: z
    .object({ prompt_tokens: z.number(), completion_tokens: z.number() })
    .nullish()
    .catch(null),
});

/** The answer in a Chat Completions response, if that is what it is. Throws if the model refused. */
export function answerInCompletion(
  response: unknown,
  request: ChatRequest,
  model: string,
): ChatAnswer | undefined {
  const parsed = completion.safeParse(response);
  if (!parsed.success) return undefined;
  const { choices, usage } = parsed.data;
  const [{ message, finish_reason }] = choices;
  if (message.refusal || finish_reason === 'content_filter')
    throw new ModelError('refusal', model, message.refusal ?? 'content filter');
  return {
    text: message.content ?? '',
    reasoning: message.reasoning_content ?? message.reasoning ?? undefined,
    calls: (message.tool_calls ?? []).map((call) => ({
      id: call.id ?? undefined,
      name: toolNamed(call.function.name, request.tools ?? []),
      argumentsText: call.function.arguments,
    })),
    isTruncated: finish_reason === 'length',
    usage: {
      requests: 1,
      inputTokens: usage?.prompt_tokens ?? estimateTokens(request),
      outputTokens: usage?.completion_tokens ?? estimateTokens(message),
    },
  };
}
