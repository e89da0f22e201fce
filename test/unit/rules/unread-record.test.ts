import { expect, test } from 'vitest';
import { unreadRecord } from '../../../src/rules/unread-record';
import { reportsOf } from '../../support/rules';
import { makeRun, tool } from '../../support/runs';
import { cancel, CANCEL_CALL, lookUp } from '../../support/stays';

test.each([
  ['an edit with no read', makeRun([cancel]), { text: CANCEL_CALL }],
  [
    'a record that was only listed',
    makeRun([tool('get_account', { account_id: 'A-100' }, { stays: ['S-771', 'S-802'] }), cancel]),
    { index: 2 },
  ],
])('reports %s', (_, run, report) => {
  expect(reportsOf(unreadRecord, run)).toMatchObject([report]);
});

test.each([
  ['a record that was read', makeRun([lookUp, cancel])],
  ['a row of a table', makeRun([tool('list_stays', {}, 'id | room\nS-771 | garden'), cancel])],
  ['a wrapped record', makeRun([tool('list_stays', {}, { data: [{ id: 'S-771' }] }), cancel])],
  ['a record that the agent made', makeRun([tool('book_stay', {}, 'Booked as S-771'), cancel])],
  ['a new record', makeRun([tool('create_guest', { phone_number: '555-0100' }, 'Done')])],
  ['a code that is only used', makeRun([tool('apply_voucher', { code: 'SPRING5' }, 'Done')])],
  ['the owner of a record', makeRun([tool('update_stay', { guest_id: 'G-1' }, 'Done')])],
  ['an agent with no tool to read it', makeRun([cancel], { tools: [{ name: 'cancel_stay' }] })],
  ['a rejected edit', makeRun([tool('cancel_stay', { stay_id: 'S-771' }, 'Error: no')])],
])('is quiet on %s', (_, run) => {
  expect(reportsOf(unreadRecord, run)).toEqual([]);
});
