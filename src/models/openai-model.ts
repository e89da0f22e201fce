import { setTimeout } from 'node:timers/promises';
import OpenAI, { APIError, RateLimitError } from 'openai';
import type { ChatCompletionCreateParamsNonStreaming } from 'openai/resources/chat/completions';
import * as z from 'zod/v4';
import { waitAfter } from './back-off';
import type { ChatAnswer, ChatModel, ChatRequest } from './chat-model';
import type { Endpoint } from './endpoint';
import { ModelError } from './model-error';
import { answerInCompletion } from './openai-completion';
import { toModelError } from './openai-errors';
import { responseFormat, toWire, wireName } from './openai-wire';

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
      body.tools = tools.map(({ name, description, parameters }) => ({
        type: 'function',
        function: { name: wireName(name), description, parameters },
      }));
    if (mustCallTool) body.tool_choice = 'required';
    if (!this.rejected.has('temperature')) body.temperature = temperature;
    // Reasoning models take only the newer name, and some local servers ignore it.
    const limitName = this.rejected.has('max_tokens') ? 'max_completion_tokens' : 'max_tokens';
    if (!this.rejected.has('limit')) body[limitName] = maxTokens;
    if (answerSchema && !this.rejected.has('response_format'))
      body.response_format = responseFormat(answerSchema);
    return body;
  }

  private answerFrom(response: unknown, request: ChatRequest): ChatAnswer {
    const answer = answerInCompletion(response, request, this.name);
    if (!answer)
      throw new ModelError('not-chat', this.endpoint.url.host, 'the answer holds no chat message');
    if (request.temperature === undefined || !this.rejected.has('temperature')) return answer;
    return { ...answer, caveat: `${this.name} refused the temperature, and ran at its default.` };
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
