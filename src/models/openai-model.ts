import { setTimeout } from 'node:timers/promises';
import OpenAI, { RateLimitError } from 'openai';
import * as z from 'zod/v4';
import {
  adaptationFor,
  caveatOn,
  withoutRefused,
  type Adaptation,
  type Adaptations,
} from './adaptations';
import { AnswerWatch, LONGEST_TIMER, type WaitOptions } from './answer-watch';
import { waitAfter } from './back-off';
import { addUsage, type ChatAnswer, type ChatModel, type ChatRequest } from './chat-model';
import { countsTooFew, recountOf } from './cut-prompt';
import type { Endpoint } from './endpoint';
import { fetchFor } from './http';
import { CutPrompt, ModelError } from './model-error';
import { namesOf } from './model-name';
import { answerInCompletion, completionBody } from './openai-completion';
import { toModelError } from './openai-errors';
import { answerInResponse, responsesBody } from './openai-responses';
import { withCleanCalls } from './openai-wire';

function clientFor(endpoint: Endpoint): OpenAI {
  return new OpenAI({
    baseURL: endpoint.url.href,
    apiKey: endpoint.key ?? 'none',
    // Untold does its own retries, because the client's waits between retries cannot be cancelled.
    maxRetries: 0,
    timeout: LONGEST_TIMER,
    logLevel: 'off',
    fetch: fetchFor(endpoint),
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

interface Exchange {
  response: unknown;
  answer: ChatAnswer;
}

/** A model behind any endpoint that speaks OpenAI's API. */
export class OpenAiModel implements ChatModel {
  private readonly client: OpenAI;
  private readonly watch: AnswerWatch;
  /** The adaptations that have worked. Every later request starts with them. */
  private readonly learnt = new Set<Adaptation>();
  private answered = 0;

  constructor(
    readonly name: string,
    private readonly endpoint: Endpoint,
    options: WaitOptions = {},
  ) {
    this.client = clientFor(endpoint);
    const ping = (signal: AbortSignal): Promise<unknown> => this.client.get('/models', { signal });
    this.watch = new AnswerWatch(`${name} at ${endpoint.url.host}`, ping, options);
  }

  async complete(original: ChatRequest, signal: AbortSignal): Promise<ChatAnswer> {
    const request = { ...original, messages: withCleanCalls(original.messages) };
    const { response, answer } = await this.exchange(request, signal);
    const tokensRead = answer.usage.inputTokens;
    if (countsTooFew(response, request)) throw new CutPrompt(this.name, tokensRead, answer.usage);

    const recount = recountOf(response, request);
    if (!recount) return answer;
    const recounted = (await this.exchange(recount, signal)).answer.usage;
    const usage = addUsage(answer.usage, recounted);
    if (recounted.inputTokens <= tokensRead) throw new CutPrompt(this.name, tokensRead, usage);
    return { ...answer, usage };
  }

  /**
   * Sends a request. It retries after a temporary failure, or after an error that an adaptation can
   * fix.
   */
  private async exchange(request: ChatRequest, signal: AbortSignal): Promise<Exchange> {
    const adaptations = new Set(this.learnt);
    for (let failures = 0; ;) {
      const answeredBefore = this.answered;
      try {
        const response = await this.watch.waitFor(
          (watched) => this.send(request, adaptations, watched),
          signal,
        );
        this.answered++;
        for (const adaptation of adaptations) this.learnt.add(adaptation);
        return { response, answer: this.answerIn(response, request, adaptations) };
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof ModelError) throw error;
        const adaptation = adaptationFor(error, { ...request, model: this.name }, adaptations);
        if (adaptation) {
          adaptations.add(adaptation);
          continue;
        }
        const wait = waitAfter(error, failures + 1);
        if (wait === undefined) throw toModelError(error, this.endpoint);
        await setTimeout(wait, undefined, { signal }).catch(() => signal.throwIfAborted());
        // A rate limit does not count as a failure while other requests are being answered.
        if (!(error instanceof RateLimitError && this.answered > answeredBefore)) failures++;
      }
    }
  }

  private send(
    request: ChatRequest,
    adaptations: Adaptations,
    signal: AbortSignal,
  ): Promise<unknown> {
    const [, withoutProvider = this.name] = namesOf(this.name);
    const model = adaptations.has('no-provider-prefix') ? withoutProvider : this.name;
    const accepted = withoutRefused(request, adaptations);
    return adaptations.has('responses-api')
      ? this.client.responses.create(responsesBody(model, accepted), { signal })
      : this.client.chat.completions.create(completionBody(model, accepted, adaptations), {
          signal,
        });
  }

  private answerIn(response: unknown, request: ChatRequest, adaptations: Adaptations): ChatAnswer {
    const read = adaptations.has('responses-api') ? answerInResponse : answerInCompletion;
    const answer = read(response, request, this.name);
    if (!answer)
      throw new ModelError('not-chat', this.endpoint.url.host, 'the answer holds no chat message');
    return { ...answer, caveat: caveatOn(this.name, request, adaptations) };
  }
}
