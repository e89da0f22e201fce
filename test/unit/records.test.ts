import fc from 'fast-check';
import { expect, test } from 'vitest';
import { placeOfField, recordsOf } from '../../src/transcript/records';
import { textAt } from '../../src/transcript/run';
import { makeRun, tool } from '../support/runs';

function read(result: string) {
  const run = makeRun([tool('find_loans', {}, result)]);
  return recordsOf(run).map((record) => ({
    id: record.id,
    value: record.value,
    place: textAt(run, placeOfField(record, ['state'])),
  }));
}

test.each([
  ['wrapped', '{"ok":true,"data":{"loan_id":"L1","state":"late"}}', '"state":"late"'],
  ['wrapped in a list', '{"results":[{"loan_id":"L1","state":"late"}],"page":1}', '"state":"late"'],
  ['printed by Python', "{'loan_id': 'L1', 'state': 'late'}", "'state': 'late'"],
  ['lines', 'Found one.\r\nLoan ID: L1\r\nState: late\r\n', 'State: late'],
  ['a Markdown list', '- **Loan ID:** L1\n- **State**: late', '**State**: late'],
  ['one line', 'Loan ID: L1 | State: late', 'State: late'],
  ['assignments', 'loan_id=L1 state=late', 'state=late'],
  ['a table', '| Loan ID | State |\n|---|:-:|\n| L1 | late |', 'late'],
  ['a table of fields', 'Field | Value\n-|-\nLoan ID | L1\nState | late', 'State | late'],
])('reads a record that is %s', (_, result, place) => {
  expect(read(result)).toEqual([{ id: 'L1', value: { loan_id: 'L1', state: 'late' }, place }]);
});

test('a key that comes again starts the next record', () => {
  const records = read('Loan ID: L1\nState: late\nLoan ID: L2\nState: back');
  expect(records.map(({ id }) => id)).toEqual(['L1', 'L2']);
});

test('an object with facts of its own is not unwrapped', () => {
  expect(read('{"fine":2,"data":{"state":"late"}}')).toMatchObject([{ value: { fine: 2 } }]);
});

test.each(['OK', 'Note: the desk shuts at 17:00.', 'See https://example.com/a?b=c'])(
  'no record in: %s',
  (result) => {
    expect(read(result)).toEqual([]);
  },
);

test('every field of a text lies where its value is written', () => {
  const piece = fc.constantFrom('a', 'Bé', '7', ': ', '=', ' ', '|', '\n', '\n|-|-|\n', '; ', '😀');
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 60, size: 'max' }), (pieces) => {
      const run = makeRun([tool('find_loans', {}, pieces.join(''))]);
      for (const record of recordsOf(run)) {
        for (const { path, value } of record.leaves)
          expect(textAt(run, placeOfField(record, path))).toContain(value);
      }
    }),
    { numRuns: 500 },
  );
});
