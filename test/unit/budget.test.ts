import fc from 'fast-check';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { Budget, BudgetSpent } from '../../src/models/budget';
import type { ChatModel, ChatRequest } from '../../src/models/chat-model';
import { concurrently } from '../../src/models/concurrently';
import { costOf, describeMoney, totalTokens } from '../../src/models/cost';
import { ModelError } from '../../src/models/model-error';
import { tokensOfRequest } from '../../src/models/token-estimate';
import { never } from '../support/use-model';

const PRICES = { input: 2, output: 10, currency: 'EUR' };
const asking = (words: number): ChatRequest => ({
  messages: [{ role: 'user', text: ' word'.repeat(words) }],
});

/** Writes this many tokens, or as many as the request allows. */
function writer(tokens: number): ChatModel {
  return {
    name: 'writer',
    async complete(request) {
      await Promise.resolve();
      const outputTokens = Math.min(tokens, request.maxTokens ?? Infinity);
      const usage = { requests: 1, inputTokens: tokensOfRequest(request), outputTokens };
      return { text: '', reasoning: '', calls: [], isTruncated: outputTokens < tokens, usage };
    },
  };
}

function sendAll(budget: Budget, model: ChatModel, sizes: number[], concurrency = 4) {
  const metered = budget.metered(model);
  return concurrently(sizes, { concurrency, signal: never }, async (words, signal) => {
    await metered.complete(asking(words), signal);
  });
}

test('no cap is passed, however many requests are in flight and however long the answers', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.integer({ min: 1, max: 3000 }), { minLength: 1, maxLength: 30 }),
      fc.integer({ min: 0, max: 16_000 }),
      fc.integer({ min: 1, max: 16 }),
      fc.integer({ min: 1, max: 100_000 }),
      fc.integer({ min: 1, max: 100 }),
      async (sizes, answer, concurrency, tokens, cents) => {
        const budget = new Budget({ tokens, cost: cents / 100, prices: PRICES, maxOverrun: 0 });
        await sendAll(budget, writer(answer), sizes, concurrency).then(
          () => expect(budget.usage.requests).toBe(sizes.length),
          (error) => expect(error).toBeInstanceOf(BudgetSpent),
        );
        expect(totalTokens(budget.usage)).toBeLessThanOrEqual(tokens);
        expect(costOf(budget.usage, PRICES)).toBeLessThanOrEqual(cents / 100 + 1e-9);
      },
    ),
  ));

test('an answer that the cap cut off is no result', async () => {
  const model = new Budget({ tokens: 1000 }).metered(writer(5000));
  await expect(model.complete(asking(10), never)).rejects.toMatchObject({ limit: 'tokens' });
});

test('requests that fail count towards a cap, and are reported', async () => {
  const budget = new Budget({ tokens: 3000 });
  const complete = vi.fn().mockRejectedValue(new ModelError('timeout', 'slow', 'no answer'));
  const model = budget.metered({ name: 'slow', complete });
  for (let tries = 0; tries < 5; tries++) await model.complete(asking(1000), never).catch(() => {});
  expect(complete).toHaveBeenCalledTimes(2);
  expect(budget.describe()).toContain('2 unanswered requests that may be billed');
});

describe('at twice its estimate', () => {
  const estimate = { requests: 40, inputTokens: 9000, outputTokens: 1000 };
  const sizes = new Array(40).fill(996);

  test('work stops where nobody can be asked', async () => {
    const budget = new Budget({});
    budget.expect(estimate);
    await expect(sendAll(budget, writer(0), sizes, 1)).rejects.toMatchObject({ limit: 'overrun' });
    expect(budget.usage.requests).toBe(21);
  });

  test('the user is asked once for all requests, and again at twice what they accepted', async () => {
    const approveOverrun = vi.fn().mockResolvedValueOnce(true).mockResolvedValue(false);
    const budget = new Budget({}, { approveOverrun });
    budget.expect(estimate);
    await expect(sendAll(budget, writer(1000), sizes)).rejects.toThrow('Stopped.');
    expect(approveOverrun).toHaveBeenCalledTimes(2);
    expect(totalTokens(budget.usage)).toBeGreaterThan(40_000);
  });

  test('in money, work stops although its tokens are as estimated', async () => {
    const budget = new Budget({ prices: PRICES });
    budget.expect({ requests: 40, inputTokens: 40_000, outputTokens: 0 });
    await expect(sendAll(budget, writer(1000), new Array(40).fill(1))).rejects.toThrow('EUR');
  });

  test("a rollout's clock waits for the user's answer", async () => {
    const answer = vi.fn<(isApproved: boolean) => void>();
    const approveOverrun = () => new Promise<boolean>((done) => answer.mockImplementation(done));
    const budget = new Budget({}, { approveOverrun });
    const deadline = budget.timeout(20);
    const work = sendAll(budget, writer(20_000), [1, 1], 1);
    await sleep(60);
    answer(true);
    await work;
    expect(deadline.aborted).toBe(false);
    await expect.poll(() => deadline.aborted).toBe(true);
  });
});

test('a small sum does not read as free', () => {
  expect([0, 0.00042, 1.5].map((sum) => describeMoney(sum, PRICES))).toEqual([
    '0.00 EUR',
    '0.00042 EUR',
    '1.50 EUR',
  ]);
});
