import * as z from 'zod/v4';
import type { ChatRequest, Usage } from './chat-model';
import { estimateUsage } from './token-estimate';

const count = z.number().catch(0);
const inputDetails = z.object({ cached_tokens: count }).optional().catch(undefined);
const outputDetails = z.object({ reasoning_tokens: count }).optional().catch(undefined);

const chatUsage = z
  .object({
    prompt_tokens: z.number(),
    completion_tokens: z.number(),
    total_tokens: count,
    prompt_tokens_details: inputDetails,
    completion_tokens_details: outputDetails,
    cache_read_input_tokens: count,
    cache_creation_input_tokens: count,
  })
  .transform((usage) => ({
    input: usage.prompt_tokens,
    output: usage.completion_tokens,
    total: usage.total_tokens,
    reasoning: usage.completion_tokens_details?.reasoning_tokens ?? 0,
    cached:
      Math.max(usage.prompt_tokens_details?.cached_tokens ?? 0, usage.cache_read_input_tokens) +
      usage.cache_creation_input_tokens,
  }));

const responsesUsage = z
  .object({
    input_tokens: z.number(),
    output_tokens: z.number(),
    total_tokens: count,
    input_tokens_details: inputDetails,
    output_tokens_details: outputDetails,
  })
  .transform((usage) => ({
    input: usage.input_tokens,
    output: usage.output_tokens,
    total: usage.total_tokens,
    reasoning: usage.output_tokens_details?.reasoning_tokens ?? 0,
    cached: usage.input_tokens_details?.cached_tokens ?? 0,
  }));

const withUsage = z.object({ usage: z.union([chatUsage, responsesUsage]) });

/** The tokens that a response of either API reports, if it reports them. */
export function tokensIn(response: unknown): z.infer<typeof chatUsage> | undefined {
  return withUsage.safeParse(response).data?.usage;
}

/** What a request used, by the response's own count or else by an estimate. */
export function usageIn(response: unknown, request: ChatRequest, written: unknown): Usage {
  const tokens = tokensIn(response);
  if (!tokens) return estimateUsage(request, written);
  const { input, output, total, reasoning } = tokens;
  // OpenAI counts reasoning within the output. xAI and Gemini count it only in the total.
  const withReasoning = reasoning > output ? output + reasoning : output;
  return { requests: 1, inputTokens: input, outputTokens: Math.max(withReasoning, total - input) };
}
