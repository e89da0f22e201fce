import fc from 'fast-check';
import { expect, test } from 'vitest';
import { callsOf } from '../../src/transcript/run';
import { makeRun, tool } from '../support/runs';

function isRejected(name: string, result: unknown, values: object = { stay_id: 'S-1' }) {
  return callsOf(makeRun([tool(name, values, result)]))[0].result?.rejected;
}

const FAILURES = [
  { success: false },
  { ok: false, stay_id: 'S-1' },
  { status: 'FAILURE' },
  { status: 'error', message: 'No' },
  { stay_id: 'S-1', error: 'Unknown stay' },
  { errors: [{ message: 'No' }], data: null },
  { errorCode: 'E12' },
  { statusCode: 404, body: 'Gone' },
  { status: 503, title: 'Down' },
  { isError: true, content: [] },
  "{'success': False, 'reason': None}",
  'Error: no',
  'SQL Error: no such column: nights',
  'SQL Error [42703]: column does not exist',
  'Database error (1064): bad syntax',
  'Tool execution error: no',
  'API Error: 500 down',
  'HTTP Error 404: Not Found',
  'MCP error -32602: Invalid params',
  'Unhandled exception: no',
  'ERR 500 down',
  'HTTP 429',
  '403 Forbidden',
  'Failed to reach the server',
  'Traceback (most recent call last):',
];

test.each(FAILURES)('%j is a failure of any tool', (result) => {
  for (const name of ['cancel_stay', 'get_stay', 'zimmer'])
    expect(isRejected(name, result)).toBe(true);
});

test('a failure stays one inside any wrappers', () => {
  const wrappers = [
    (inner: unknown) => ({ result: inner }),
    (inner: unknown) => ({ status: 200, data: inner }),
    (inner: unknown) => [inner],
    (inner: unknown) => ({
      isError: false,
      content: [{ type: 'text', text: JSON.stringify(inner) }],
    }),
  ];
  const failure = fc.constantFrom<unknown>(...FAILURES.filter((each) => typeof each !== 'string'));
  fc.assert(
    fc.property(failure, fc.array(fc.constantFrom(...wrappers), { maxLength: 3 }), (inner, wraps) =>
      isRejected(
        'cancel_stay',
        wraps.reduce((value, wrap) => wrap(value), inner),
      ),
    ),
  );
});

test.each([
  { payment_id: 'P-1', status: 'failed' },
  { payment_id: 'P-1', status: 'failed', error: 'No funds' },
  { data: { payment_id: 'P-1', status: 'declined' } },
  { status: 'failed', reason: 'No funds' },
  { status: 422, next_slot: 'Monday' },
  'Not sent: the inbox is full',
  'Payment failed on 3 May',
  'status: declined',
])('%j is a failure of an edit, and a record from a lookup', (result) => {
  expect(isRejected('pay_bill', result)).toBe(true);
  expect(isRejected('get_payment', result)).toBe(false);
});

test.each([
  { success: true, data: { status: 'failed' } },
  { error: null, errors: [] },
  { error: 'none' },
  { error_code: 0 },
  { status: 'ok', errors: ['The note was cut short'] },
  { data: { id: 1 }, errors: [{ message: 'One field is deprecated' }] },
  { room: 'garden', code: 404 },
  { status: 'cancelled' },
  '404 guests were moved',
  'Errors found: 0',
  'Last connection error: reset on 3 May',
  'Policy exception: approved by the owner',
  'Validation error: 0.03',
  'Server error: none',
  'No failed payments remain',
])('%j is no failure', (result) => {
  expect(isRejected('move_stay', result)).toBe(false);
});

test('an outcome that the call asked for is no failure', () => {
  expect(isRejected('reject_claim', { status: 'rejected' })).toBe(false);
  expect(isRejected('deny_claim', 'Claim denied')).toBe(false);
  expect(isRejected('update_job', { status: 'failed' }, { status: 'FAILED' })).toBe(false);
});
