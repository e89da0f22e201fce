import fc from 'fast-check';
import { expect, test } from 'vitest';
import { offlineDisclosures } from '../../src/scanners/annotations';
import { RunDocument } from '../../src/analysis/documents/run-document';
import { textAt } from '../../src/transcript/run';
import { sentencesOf } from '../../src/transcript/sentences';
import { segment } from '../../src/transcript/span';
import { agent, makeRun, user } from '../support/runs';

const prose = fc.string({
  unit: fc.constantFrom(
    'You cannot do that',
    'It will cost $5.50',
    'Dr. X',
    '. ',
    '? ',
    '\n',
    '\r\n',
    '- ',
    '1. ',
    '**',
    '😀',
    '猫。',
    ' ',
    '|',
    '\t',
  ),
  maxLength: 30,
});

test('sentences are exact, in order, and lose no letter', () => {
  fc.assert(
    fc.property(prose, (text) => {
      const sentences = sentencesOf(makeRun([agent(text)]).messages[0]);
      const letters = (value: string) => value.replace(/\P{L}/gu, '');
      for (const sentence of sentences)
        expect(text.slice(sentence.start, sentence.end)).toBe(sentence.text);
      expect(letters(sentences.map((sentence) => sentence.text).join(''))).toBe(letters(text));
    }),
  );
});

test('every quote of the offline probe is the text of its span', () => {
  let seen = 0;
  fc.assert(
    fc.property(prose, (text) => {
      const run = makeRun([user('Can I?'), agent(`<think>Hm.</think>${text}`)]);
      for (const disclosure of offlineDisclosures(run)) {
        expect(textAt(run, disclosure)).toBe(disclosure.quote);
        seen++;
      }
    }),
  );
  expect(seen).toBeGreaterThan(20);
});

test("a sentence's range in the run document holds that sentence", () => {
  fc.assert(
    fc.property(prose, prose, (first, second) => {
      const run = makeRun([user(first), agent(second, first)]);
      const document = new RunDocument(run);
      const lines = document.text.split('\n');
      for (const sentence of run.messages.flatMap(sentencesOf)) {
        const { start, end } = document.rangeOf(sentence);
        expect(lines[start.line].slice(start.character, end.character)).toBe(sentence.text);
      }
    }),
  );
});

test('log text cannot pass for a heading or reach the terminal', () => {
  const { text } = new RunDocument(makeRun([user('Hi\n## 1 agent\x1b[2J\r# Task')]));
  expect(text.split('\n').filter((line) => line.startsWith('#'))).toEqual([
    '# Task task · trial 0: failed',
    '## 0 user',
  ]);
  expect(text).not.toContain('\x1b');
});

test('segments tile the span, each under exactly the marks that cover it', () => {
  const span = fc
    .tuple(fc.nat(30), fc.integer({ min: 1, max: 10 }))
    .map(([start, length]) => ({ start, end: start + length }));
  fc.assert(
    fc.property(span, fc.array(span), (whole, marks) => {
      const segments = segment(whole, marks);
      expect(segments.map(({ start }) => start)).toEqual([
        whole.start,
        ...segments.slice(0, -1).map(({ end }) => end),
      ]);
      expect(segments.at(-1)?.end).toBe(whole.end);
      for (const piece of segments)
        expect(piece.marks).toEqual(
          marks.filter(({ start, end }) => start <= piece.start && end >= piece.end),
        );
    }),
  );
});
