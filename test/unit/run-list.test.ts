import { expect, test } from 'vitest';
import { shortLogNames } from '../../src/analysis/summaries/short-log-names';
import { describeMarks, OUTCOME_MARKS } from '../../src/webview/overview/outcome-marks';
import {
  applyFilters,
  matchInList,
  withoutRemovedLogs,
  withTaskChanges,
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
    { facet: 'Tasks', value: 'fixed in b.json' },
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

test('the runs of a broken task can be listed, from both logs', () => {
  const rows = [
    ['a', 'x', 'passed'],
    ['a', 'y', 'failed'],
    ['b', 'y', 'failed'],
    ['b', 'x', 'failed'],
  ].map(([log, task, outcome], run) => ({
    ref: { log: `/${log}`, run },
    summary: { task, taskKey: task, outcome },
  })) as Row[];
  const marked = withTaskChanges(rows, logsNamed('a', 'b'));
  const broken = applyFilters(marked, [{ facet: 'Tasks', value: 'broken in b' }]);
  expect(broken.map(({ ref }) => ref.run)).toEqual([0, 3]);
});

test('a chart gives each outcome a mark of its own, and explains those that it shows', () => {
  expect(new Set(Object.values(OUTCOME_MARKS)).size).toBe(4);
  expect(describeMarks([{ entry: { outcome: 'ungraded' } }])).toBe('○\u00a0not graded');
});
