import { expect, test } from 'vitest';
import { unquotedCharge } from '../../../src/rules/unquoted-charge';
import { reportsOf } from '../../support/rules';
import { agent, makeRun, tool } from '../../support/runs';
import { lookUp, stay } from '../../support/stays';

test.each([
  [
    'a charge never named',
    makeRun([
      lookUp,
      agent('Shall I?'),
      tool('extend_stay', { stay_id: 'S-771' }, { ...stay, charged: 80 }),
    ]),
    { evidence: ['"charged":80'] },
  ],
  [
    'a misquote',
    makeRun([
      lookUp,
      agent('It will cost $70.'),
      tool('extend_stay', { stay_id: 'S-771' }, { ...stay, charged: 80 }),
    ]),
    { evidence: ['"charged":80', 'It will cost $70.'] },
  ],
])('reports %s', (_, run, report) => {
  expect(reportsOf(unquotedCharge, run)).toMatchObject([report]);
});

test.each([
  [
    'a quoted charge',
    makeRun([
      lookUp,
      agent('It will cost $80.00.'),
      tool('extend_stay', { stay_id: 'S-771' }, { ...stay, charged: 80 }),
    ]),
  ],
  [
    'a refund',
    makeRun([lookUp, tool('cancel_stay', { stay_id: 'S-771' }, { ...stay, refund_amount: 80 })]),
  ],
  [
    'old payments of a record never read',
    makeRun([tool('extend_stay', { stay_id: 'S-771' }, { ...stay, charged: 80 })]),
  ],
])('is quiet on %s', (_, run) => {
  expect(reportsOf(unquotedCharge, run)).toEqual([]);
});

test('a total is not added to its own parts', () => {
  const bill = { bill_id: 'B-1', tax_amount: 20, service_fee: 5, total_amount: 125 };
  expect(reportsOf(unquotedCharge, makeRun([tool('issue_bill', {}, bill)]))).toMatchObject([
    { message: expect.stringContaining('charged 125,') },
  ]);
});

test.each([
  ['a price and a quantity', 'That is 3 nights at $40.', { nights: 3, rate: 40 }, 120],
  ['a sum in cents', 'That is $19.99.', {}, 1999],
  ['a decimal comma', 'Das kostet 19,60 €.', {}, 19.6],
  ['a decimal comma after thousands', 'Das kostet 1.219,60 €.', {}, 1219.6],
  ['a comma between thousands', 'That is $1,960.', {}, 1960],
  ['a few cents', 'That is 50 cents.', {}, 0.5],
])('%s count as a quote', (_, reply, values, charged) => {
  const run = makeRun([agent(reply), tool('book_stay', values, { stay_id: 'S-9', charged })]);
  expect(reportsOf(unquotedCharge, run)).toEqual([]);
});

test.each([
  ['That is $500.', 5],
  ['That is $50.', 0.5],
])('%j is no quote of %d', (reply, charged) => {
  const run = makeRun([agent(reply), tool('book_stay', {}, { stay_id: 'S-9', charged })]);
  expect(reportsOf(unquotedCharge, run)).toHaveLength(1);
});

test('an amount that is no payment is no charge', () => {
  const run = makeRun([tool('set_limit', {}, { limit_id: 'L-1', amount: 500 })]);
  expect(reportsOf(unquotedCharge, run)).toEqual([]);
});

test('a total that fell is no charge, though the lookup gave the record under a key', () => {
  const id = { stay_id: 'S-771' };
  const run = makeRun([
    tool('get_stay', id, { stay: { ...id, total_amount: 300 } }),
    tool('update_stay', id, { ...id, total_amount: 200 }),
  ]);
  expect(reportsOf(unquotedCharge, run)).toEqual([]);
});

test('a payment that is moved to another card is no charge', () => {
  const payments = [
    { type: 'payment', amount: 80 },
    { type: 'refund', amount: 80 },
  ];
  const run = makeRun([lookUp, tool('change_card', { stay_id: 'S-771' }, { ...stay, payments })]);
  expect(reportsOf(unquotedCharge, run)).toEqual([]);
});

test('reports a fee in a result that names no record', () => {
  const run = makeRun([tool('move_stay', { stay_id: 'S-771' }, { success: true, fee: 25 })]);
  expect(reportsOf(unquotedCharge, run)).toMatchObject([{ evidence: ['"fee":25'] }]);
});

test.each(['$1,080', '1080.00', '1080 EUR'])(
  'reads a charge that is written as “%s”',
  (charged) => {
    const extend = tool('extend_stay', { stay_id: 'S-771' }, { ...stay, charged });
    const reportsAfter = (reply) =>
      reportsOf(unquotedCharge, makeRun([lookUp, agent(reply), extend]));
    expect(reportsAfter('Shall I?')).toHaveLength(1);
    expect(reportsAfter('It will cost $1,080.')).toEqual([]);
  },
);
