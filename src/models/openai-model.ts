import { setTimeout } from 'node:timers/promises';
import OpenAI, { APIError, RateLimitError } from 'openai';
import type { ChatCompletionCreateParamsNonStreaming } from 'openai/resources/chat/completions';
import * as z from 'zod/v4';
import { waitAfter } from './back-off';
import { estimateTokens } from './chat-model';
import type { ChatAnswer, ChatModel, ChatRequest } from './chat-model';
import type { Endpoint } from './endpoint';
import { ModelError } from './model-error';
import { toModelError } from './openai-errors';
import { toolNamed, toWire, wireName } from './openai-wire';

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

/** Parameters that some models or servers reject, and how their complaint reads. */
const DISPENSABLE = {
  temperature: /temperature/i,
  limit: /max_(?:completion_)?tokens.*(?:too large|at most|less than|<=|exceed)|in the completion/i,
  max_tokens: /max_tokens.*max_completion_tokens|unsupported.*max_tokens/i,
  response_format: /response_format|json_schema|structured output/i,
};

type Dispensable = keyof typeof DISPENSABLE;

function clientFor({ url, key }: Endpoint): OpenAI {
  const headers = {
    'content-type': 'application/json',
    ...(key && { authorization: `Bearer ${key}` }),
  };
  return new OpenAI({
    baseURL: url.href,
    apiKey: key ?? 'none',
    // The client's own waits cannot be cancelled.
    maxRetries: 0,
    logLevel: 'off',
    // The client's own headers carry OpenAI account details from the environment to any endpoint,
    // and a redirect would take the log somewhere that the user did not agree to.
    fetch: (address, init) => fetch(address, { ...init, headers, redirect: 'error' }),
  });
}

/** The names of the models that an endpoint serves. */
export async function listModels(endpoint: Endpoint): Promise<string[]> {
  try {
    const page = await clientFor(endpoint).models.list({ timeout: 10_000 });
    return z
      .array(z.object({ id: z.string() }))
      .parse(page.data)
      .map(({ id }) => id);
  } catch (error) {
    throw toModelError(error, endpoint);
  }
}

/** A model behind any endpoint that speaks OpenAI's Chat Completions. */
export class OpenAiModel implements ChatModel {
  private readonly client: OpenAI;
  private readonly rejected = new Set<Dispensable>();
  private answered = 0;

  constructor(
    readonly name: string,
    private readonly endpoint: Endpoint,
  ) {
    this.client = clientFor(endpoint);
  }

  async complete(request: ChatRequest, signal: AbortSignal): Promise<ChatAnswer> {
    for (let failures = 1; ; failures++) {
      const [body, answeredBefore] = [this.bodyOf(request), this.answered];
      try {
        // The client never removes its listener, so a long batch's signal would gather them.
        const response = await this.client.chat.completions.create(body, {
          signal: AbortSignal.any([signal]),
        });
        this.answered++;
        return this.answerFrom(response, request);
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof ModelError) throw error;
        const parameter = rejectedParameter(error, body);
        const wait = parameter ? 0 : waitAfter(error, failures);
        if (wait === undefined) throw toModelError(error, this.endpoint);
        if (parameter) this.rejected.add(parameter);
        await setTimeout(wait, undefined, { signal }).catch(() => signal.throwIfAborted());
        // While other requests get through, a rate limit is only a queue.
        if (parameter || (error instanceof RateLimitError && this.answered > answeredBefore))
          failures--;
      }
    }
  }

  private bodyOf(request: ChatRequest): ChatCompletionCreateParamsNonStreaming {
    const { messages, tools = [], mustCallTool, temperature, maxTokens, answerSchema } = request;
    const body: ChatCompletionCreateParamsNonStreaming = {
      model: this.name,
      messages: messages.map(toWire),
    };
    if (tools.length > 0)
      body.tools = tools.map((tool) => ({
        type: 'function',
        function: { ...tool, name: wireName(tool.name) },
      }));
    if (mustCallTool) body.tool_choice = 'required';
    if (!this.rejected.has('temperature')) body.temperature = temperature;
    // Reasoning models take only the newer name, and some local servers ignore it.
    const limitName = this.rejected.has('max_tokens') ? 'max_completion_tokens' : 'max_tokens';
    if (!this.rejected.has('limit')) body[limitName] = maxTokens;
    if (answerSchema && !this.rejected.has('response_format')) {
      const json_schema = { name: 'answer', strict: true, schema: answerSchema };
      body.response_format = { type: 'json_schema', json_schema };
    }
    return body;
  }

  private answerFrom(response: unknown, request: ChatRequest): ChatAnswer {
    const parsed = completion.safeParse(response);
    if (!parsed.success) {
      throw new ModelError('not-chat', this.endpoint.url.host, 'the answer holds no chat message');
    }
    const { choices, usage } = parsed.data;
    const [{ message, finish_reason }] = choices;
    if (message.refusal || finish_reason === 'content_filter') {
      throw new ModelError('refusal', this.name, message.refusal ?? 'content filter');
    }
    const isOffTemperature = request.temperature !== undefined && this.rejected.has('temperature');
    return {
      text: message.content ?? '',
      reasoning: message.reasoning_content ?? message.reasoning ?? undefined,
      calls: (message.tool_calls ?? []).map((call) => ({
        id: call.id ?? undefined,
        name: toolNamed(call.function.name, request.tools ?? []),
        argumentsText: call.function.arguments,
      })),
      caveat: isOffTemperature
        ? `${this.name} refused the temperature, and ran at its default.`
        : undefined,
      isTruncated: finish_reason === 'length',
      usage: {
        requests: 1,
        inputTokens: usage?.prompt_tokens ?? estimateTokens(request),
        outputTokens: usage?.completion_tokens ?? estimateTokens(message),
      },
    };
  }
}

function rejectedParameter(
  error: unknown,
  body: ChatCompletionCreateParamsNonStreaming,
): Dispensable | undefined {
  if (!(error instanceof APIError) || ![400, 422].includes(error.status as number))
    return undefined;
  const fields: Partial<Record<Dispensable, unknown>> = body;
  const sent = { ...fields, limit: fields.max_tokens ?? body.max_completion_tokens };
  return (Object.keys(DISPENSABLE) as Dispensable[]).find(
    (name) => sent[name] !== undefined && DISPENSABLE[name].test(error.message),
  );
}
