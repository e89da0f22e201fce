import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffEdits } from '../../src/compare/edit-diff';
import {
  describeEditDifference,
  differingArguments,
  type EditContext,
} from '../../src/compare/edit-wording';
import type { JsonObject } from '../../src/transcript/json';
import type { Action } from '../../src/transcript/run';
import { makeRun, tool } from '../support/runs';

const run = makeRun([
  tool(
    'get_loan',
    { loan_id: 'L-7' },
    {
      data: {
        loan_id: 'L-7',
        books: [
          { shelf_id: 'S-1', book_id: 'B-1', title: 'Tides' },
          { shelf_id: 'S-1', book_id: 'B-2', title: 'Mosses' },
        ],
      },
    },
  ),
  tool('get_reader', { reader_id: 'R-3' }, { name: { first_name: 'Ida', last_name: 'Voss' } }),
  tool('list_rooms', {}, [{ id: 2, name: 'Attic' }]),
  tool('list_desks', {}, [{ id: 2, name: 'Window desk' }]),
  tool(
    'get_bag',
    {},
    {
      name: 'Tote',
      variants: { 'T-1': { sku: 'T-1', colour: 'red' }, 'T-2': { sku: 'T-2', colour: 'grey' } },
    },
  ),
  tool('list_events', {}, [
    { event_id: 'E-1', title: 'Quiz' },
    { event_id: 'E-1', title: 'Reading' },
  ]),
]);

function described(
  name: string,
  actual: JsonObject | undefined,
  wanted: JsonObject | undefined,
  comparedWith: EditContext['comparedWith'] = 'task',
): string[] {
  const edits = (values: JsonObject | undefined): Action[] =>
    values ? [{ name, arguments: values, kind: 'edit', kindIsGuess: false }] : [];
  return diffEdits(edits(actual), edits(wanted)).map((difference) =>
    describeEditDifference(difference, { runs: [run], comparedWith }),
  );
}

test.each<[string, JsonObject | undefined, JsonObject | undefined, string]>([
  [
    'return_books',
    { book_ids: ['B-1', 'B-2'] },
    { book_ids: ['B-2'] },
    'Also returned “Tides”, which the task does not expect.',
  ],
  [
    'return_books',
    { book_ids: ['B-1'] },
    { book_ids: ['B-1', 'B-2'] },
    'Did not return “Mosses”, which the task expects.',
  ],
  [
    'cancel_loan',
    { book_ids: ['B-1'] },
    { book_ids: [] },
    'Also included “Tides” in cancel_loan, which the task does not expect.',
  ],
  [
    'hold',
    { book_ids: ['B-1', 'B-2'] },
    { book_ids: ['B-2', 'B-1'] },
    'Listed the book ids of hold in one order, where the task expects another.',
  ],
  [
    'hold',
    { book_id: 'B-1' },
    { book_id: 'B-9' },
    'Chose “Tides” in hold, where the task expects book B-9.',
  ],
  [
    'buy',
    { bag_id: 'T-1' },
    { bag_id: 'T-2' },
    'Chose “Tote” (red) in buy, where the task expects “Tote” (grey).',
  ],
  [
    'move',
    { home: { town: 'Ely' } },
    { home: { town: 'Ely', floor: 2 } },
    'Gave no home floor in move, where the task expects 2.',
  ],
  ['renew', { days: 2 }, { days: 3 }, 'Set days to 2 in renew, where the task expects 3.'],
  ['renew', { days: '2' }, { days: 2 }, 'Set days to “2” in renew, where the task expects 2.'],
  [
    'ban',
    { reader_id: 'R-3' },
    undefined,
    'Called ban for “Ida Voss”, which the task does not expect.',
  ],
  [
    'renew',
    undefined,
    { loan_id: 'L-7' },
    'Never called renew for loan L-7, which the task expects.',
  ],
])('words %s with %j against %j', (name, actual, wanted, text) => {
  expect(described(name, actual, wanted)).toEqual([text]);
});

test.each<[string, JsonObject, string]>([
  ['a short number by the kind of record', { desk_id: 2 }, '“Window desk”'],
  ['no record of another kind', { locker_id: 2 }, 'locker 2'],
  ['no record by the name of one that refers to it', { shelf_id: 'S-1' }, 'shelf S-1'],
  ['no id that has two names', { event_id: 'E-1' }, 'event E-1'],
])('names %s', (_, values, name) => {
  expect(described('clear', values, undefined, 'golden')).toEqual([
    `Called clear for ${name}, unlike the passing run.`,
  ]);
});

test('describes any two different sets of arguments in one short line', () => {
  const values = fc.dictionary(fc.constantFrom('a', 'book_id', 'book_ids'), fc.jsonValue());
  fc.assert(
    fc.property(values, values, (actual, wanted) => {
      for (const text of described('return_books', actual as JsonObject, wanted as JsonObject))
        expect(text).toMatch(/^[A-Z].{10,1500}\.$/);
    }),
  );
});

test('the table of differing arguments names records, and one more element shifts no other', () => {
  const call = (values: JsonObject): Action => ({ name: 'lend', kind: 'edit', arguments: values });
  const actual = call({ book_ids: ['B-2', 'B-1'], sku: 'T-1' });
  expect(differingArguments(actual, call({ book_ids: ['B-1'], sku: 'T-2' }), [run])).toEqual([
    { field: 'book ids', actual: '“Mosses”', wanted: '' },
    { field: 'sku', actual: '“Tote” (red)', wanted: '“Tote” (grey)' },
  ]);
});
