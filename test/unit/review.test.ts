import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findQuote } from '../../src/scanners/quotes';
import { reviewScanner } from '../../src/scanners/review/review';
import { runData } from '../../src/scanners/review/run-data';
import { EMPTY_REVIEW } from '../support/example';
import { at, BELIEF, cancellation, mistake, REVIEW, saveLines } from '../support/gym';
import { fails, says } from '../support/model-server';
import { agent, makeRun, readLog, tool, user } from '../support/runs';
import { scanWith, useModel } from '../support/use-model';

const [run] = (await readLog(saveLines([cancellation('a', 'S-1')]))).runs;

async function review(answer: object) {
  const { model } = await useModel([says({ ...EMPTY_REVIEW, ...answer })]);
  return scanWith(reviewScanner, run, model);
}

describe('quotes', () => {
  test('are found through JSON layout and escapes, at their exact place', () => {
    const text = '{\n  "city": "K\\u00f6ln",\n  "due": 12.50\n}';
    const span = findQuote(text, '"city":"Köln","due":12.50')!;
    expect(text.slice(span.start, span.end)).toBe('"city": "K\\u00f6ln",\n  "due": 12.50');
  });

  test.each(['"due":12.5,', 'due: -12.50', 'Due', '""', ' '])('%j is not found', (quote) => {
    expect(findQuote('{"due": 12.50}', quote)).toBeUndefined();
  });

  test('any value that the judge is shown can be quoted back', () => {
    fc.assert(
      fc.property(fc.string({ unit: 'grapheme' }), fc.integer(), (words, number) => {
        const value = { note: `a${words}z`, number };
        const escaped = JSON.stringify(value, undefined, 2).replace(
          /[^\n -~]/g,
          (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
        );
        const shown = makeRun([tool('look', {}, escaped)]);
        const { result } = JSON.parse(runData(shown, shown.messages)).messages[1];
        expect(result).toEqual(value);
        expect(findQuote(escaped, JSON.stringify(result))).toBeDefined();
      }),
    );
  });
});

describe('what the judge is sent', () => {
  test('is JSON whatever the log holds', () => {
    fc.assert(
      fc.property(fc.oneof(fc.string({ unit: 'binary' }), fc.json()), (text) => {
        const odd = makeRun([user(`x${text}`), tool(text, {}, text)], { policy: text });
        expect(JSON.parse(runData(odd, odd.messages)).messages).toHaveLength(3);
      }),
    );
  });

  test('keeps numbers as the log wrote them, and marks what the user never got', () => {
    const logged = makeRun([
      tool('look', {}, '{"sum": 7200.0, "id": 12345678901234567890}', 'One moment'),
    ]);
    const data = runData(logged, logged.messages);
    expect(data).toContain('{"sum":7200.0,"id":12345678901234567890}');
    expect(data).toContain('"undelivered":"One moment"');
  });
});

describe('an item is dropped and counted', () => {
  test.each([
    ['a claim that nobody made', { beliefs: [{ ...BELIEF, claim: at(1, 'nunca dicho') }] }],
    ["a claim that is the agent's", { beliefs: [{ ...BELIEF, claim: at(4, 'Tramito') }] }],
    ['a record that is no result', { beliefs: [{ ...BELIEF, record: at(1, 'contrato') }] }],
    ['a correction that is not there', { beliefs: [{ ...BELIEF, correction: at(4, 'mayo') }] }],
    [
      'a rule that is not in the prompt',
      {
        mistakes: [mistake('policy-violation', at(6, 'baja_socio'), { policyQuote: 'Be brief.' })],
      },
    ],
    [
      'a contradiction with no evidence',
      { mistakes: [mistake('contradicted-reply', at(8, 'Listo'))] },
    ],
    ['an edit that is no call', { edits: [at(4, 'baja')] }],
    [
      'an explanation with no real suspect',
      { explanation: { ...REVIEW.explanation, suspects: [{ ...at(99, 'x'), reason: '' }] } },
    ],
  ])('for %s', async (_, answer) => {
    expect(await review(answer)).toEqual({
      dropped: 1,
      result: { ...EMPTY_REVIEW, explanation: undefined, parts: 1 },
    });
  });
});

describe('a run that is too long for the model', () => {
  const long = makeRun(
    Array.from({ length: 30 }, (_, turn) => [
      ...user(`Question ${turn}`),
      ...agent(`Answer ${turn}.`),
    ]),
  );
  const tooLong = fails(400, "This model's maximum context length is 100 tokens");

  test('is reviewed in parts, and each finding is kept once', async () => {
    const { model } = await useModel((request) => {
      const { messages } = JSON.parse(request.messages[1].content!);
      if (messages.length > 25) return tooLong;
      const mistakes = messages
        .filter((each) => each.agent)
        .map(({ index }) =>
          mistake('contradicted-reply', at(index, 'Answer'), {
            evidence: at(index - 1, 'Question'),
          }),
        );
      return says({ ...EMPTY_REVIEW, mistakes });
    });
    const scan = await scanWith(reviewScanner, long, model);
    expect(scan).toMatchObject({ dropped: 0, result: { parts: 4 } });
    expect(scan['result'].mistakes.map(({ site }) => site.index)).toEqual(
      Array.from({ length: 30 }, (_, turn) => 2 * turn + 1),
    );
  });

  test('is skipped by name, after few requests, if no part fits', async () => {
    const { model, server } = await useModel([tooLong]);
    expect(await scanWith(reviewScanner, long, model)).toEqual({
      skipped: expect.stringContaining('too long'),
    });
    expect(server.requests).toHaveLength(4);
  });
});
