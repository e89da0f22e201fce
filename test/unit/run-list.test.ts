import { expect, test } from 'vitest';
import { shortLogNames } from '../../src/analysis/summaries/short-log-names';
import {
  matchInList,
  withoutRemovedLogs,
  type Filter,
  type Row,
} from '../../src/webview/run-list/filter';

const logsNamed = (...names: string[]) => names.map((name) => ({ path: `/${name}`, name }));

const row = {
  entry: { position: 0, task: 'renew-loan', trial: 2 },
  summary: {
    diagnosis: { headline: 'Renewed the wrong book', cause: 'Mixed up records' },
    findings: [{ title: 'Charged in silence', message: 'No reply gave the fine.', index: 6 }],
    note: 'Ask the branch',
  },
} as Row;

test.each(['RENEW-loan · trial', 'wrong book', 'mixed up', 'in silence', 'ask the'])(
  'a search for “%s” finds the run that the list describes so',
  (text) => expect(matchInList(row, text)).toMatchObject({ entry: row.entry }),
);

test('a search leads to the finding that it matched, and skips a run with no match', () => {
  expect(matchInList(row, 'the fine')?.hit?.index).toBe(6);
  expect(matchInList(row, 'overdue')).toBeUndefined();
});

test('a filter goes when its log does', () => {
  const filters: Filter[] = [
    { facet: 'Log', value: 'b.json' },
    { facet: 'Arm', value: 'golden', runs: [{ log: '/b.json', run: 0 }] },
    { facet: 'Outcome', value: 'failed' },
  ];
  expect(withoutRemovedLogs(filters, logsNamed('a.json', 'b.json'))).toEqual(filters);
  expect(withoutRemovedLogs(filters, logsNamed('a.json', 'c.json'))).toEqual([filters[2]]);
});

test.each([
  [
    ['nightly-agent-plain.json', 'nightly-agent-careful.json'],
    ['plain', 'careful'],
  ],
  [
    ['monday/results.json', 'tuesday/results.json'],
    ['monday', 'tuesday'],
  ],
  [
    ['a.json', 'b.json'],
    ['a.json', 'b.json'],
  ],
  [
    ['nightly-agent.json', 'nightly-agent-2.json'],
    ['nightly-agent.json', 'nightly-agent-2.json'],
  ],
])('the logs %j are listed as %j', (names, short) => {
  expect([...shortLogNames(logsNamed(...names)).values()]).toEqual(short);
});
