import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { untold } from '../support/cli';
import { bikeShop, copyOfExample, EXAMPLE, RUNS } from '../support/example';
import { saveFile } from '../support/runs';
import { useModel } from '../support/use-model';

const configure = (log: string, config: object) =>
  writeFileSync(join(dirname(log), 'untold.config.json'), `\ufeff${JSON.stringify(config)}`);
const ofRule = (rows, name: string) => rows.filter(({ rule }) => rule === name);

test('every failed run gets a headline, a fault and places to look', async () => {
  const { rows } = await untold(['explain', EXAMPLE, '--json']);
  expect(
    rows.map(({ run, cause, fault, golden, suspects }) => [
      run,
      cause,
      fault,
      golden,
      suspects[0].index,
    ]),
  ).toEqual([
    [0, "Left the user's false belief uncorrected", 'agent', 1, 4],
    [2, "Left the user's false belief uncorrected", 'agent', 1, 6],
    [4, 'Changed the wrong record, or used wrong values', 'agent', 3, 6],
    [6, "Left the user's false belief uncorrected", 'agent', 8, 4],
    [9, 'Reported an action that did not happen', 'agent', null, 8],
    [10, 'Repeated a failing call', 'agent', null, 8],
    [11, 'The simulated user left too soon', 'user-simulator', null, 9],
  ]);
  expect((await untold(['explain', EXAMPLE])).stdout).toMatch(
    /7 runs went wrong, for 5 reasons:\n +3 {2}Left the user's false belief uncorrected/,
  );
});

test('a golden run comes from another log only if the brief is the same', async () => {
  const example = JSON.parse(readFileSync(EXAMPLE, 'utf8'));
  const only = (position: number, changes = {}) =>
    saveFile({ ...example, simulations: [example.simulations[position]], ...changes });
  const namesake = only(1, {
    tasks: [{ id: 'cancel-late', user_scenario: { instructions: 'Something else' } }],
  });
  const sibling = only(1);
  expect((await untold(['explain', only(0), namesake, '--json'])).rows).toMatchObject([
    { golden: null },
  ]);
  expect((await untold(['explain', only(0), namesake, sibling, '--json'])).rows).toMatchObject([
    { golden: 0, goldenLog: sibling },
  ]);
});

test('compare gives the alignment, the field that differs and what was left out', async () => {
  const { stdout } = await untold(['compare', EXAMPLE, '--run', String(RUNS.dearBike)]);
  expect(stdout).toMatch(
    /8-9 change_bike += 8-9 change_bike[^]*Chose “Hill Volt” in change_bike[^]*extra \$21/,
  );
});

describe('untold.config.json', () => {
  test('sets severities and tool kinds', async () => {
    const log = copyOfExample();
    configure(log, {
      rules: { 'unexpected-edit': 'off', 'false-success': 'info' },
      tools: { issue_voucher: 'other' },
    });
    const { rows } = await untold(['check', log, '--json']);
    expect(ofRule(rows, 'unexpected-edit')).toEqual([]);
    expect(ofRule(rows, 'false-success')).toMatchObject([{ severity: 'info' }]);
    expect(ofRule(rows, 'missing-state-correction').at(-1).message).toContain(
      'No reply ever says so',
    );
  });

  test('may name a rule that was removed', async () => {
    const log = copyOfExample();
    const { rows } = await untold(['check', log, '--json']);
    configure(log, { rules: { 'unconfirmed-edit': 'on', 'ambiguous-lookup': 'error' } });
    expect(await untold(['check', log, '--json'])).toMatchObject({ code: 1, rows });
  });

  test('a misspelt rule is refused by name', async () => {
    const log = copyOfExample();
    configure(log, { rules: { 'false-sucess': 'off' } });
    expect(await untold(['check', log])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('line 1. There is no rule named "false-sucess"'),
    });
  });

  test('a tool that no log has is named, and changes nothing else', async () => {
    const log = copyOfExample();
    const { code, rows } = await untold(['check', log, '--json']);
    configure(log, { tools: { issue_voucher: 'edit', isue_voucher: 'other' } });
    const result = await untold(['check', log, '--json']);
    expect(result.stderr.match(/No open log has a tool named "\w+"/g)).toEqual([
      'No open log has a tool named "isue_voucher"',
    ]);
    expect([result.code, result.rows.length]).toEqual([code, rows.length]);
  });
});

test('a dismissed finding stays so, until it is brought back', async () => {
  const log = copyOfExample();
  const dismiss = ['dismiss', log, '--run', '9', '--rule', 'false-success'];
  const remaining = async () =>
    ofRule((await untold(['check', log, '--json'])).rows, 'false-success');
  await untold(dismiss);
  expect(await remaining()).toEqual([]);
  await untold([...dismiss, '--undo']);
  expect(await remaining()).toHaveLength(1);
});

test.each([
  ['indented', (text: string) => text],
  [
    'on one line, after emoji and escapes',
    (text: string) =>
      `\ufeff${JSON.stringify(JSON.parse(text.replace('My chain', '😀 \\"é\\"\\n'))).replaceAll('é', '\\u00e9')}`,
  ],
])('SARIF points at the claim in a log that is %s', async (_, rewrite) => {
  const text = rewrite(readFileSync(EXAMPLE, 'utf8'));
  const [run] = JSON.parse(
    (await untold(['check', saveFile(text), '--format', 'sarif'])).stdout,
  ).runs;
  const result = run.results.findLast(({ ruleId }) => ruleId === 'missing-state-correction');
  const lines = text.replace('\ufeff', '').split('\n');
  const textAt = ({ physicalLocation: { region } }) =>
    lines[region.startLine - 1].slice(region.startColumn - 1, region.endColumn - 1);
  expect(textAt(result.locations[0])).toBe("I'm a Plus member");
  expect(textAt(result.relatedLocations[0])).toBe('\\"membership\\": \\"basic\\"');
  expect(run.tool.driver.rules[result.ruleIndex].id).toBe(result.ruleId);
});

describe('with a judge', () => {
  test('agreement compares any two raters, each asked separately', async () => {
    const [log, { server }] = [copyOfExample(), await useModel(bikeShop)];
    const between = (raters: string) =>
      untold(
        ['agreement', log, '--between', raters, '--judge-model', 'scripted', '--json'],
        server,
      );
    const { rows } = await between('judge,judge-again');
    expect(rows.map(({ category, kappa }) => [category, kappa])).toContainEqual(['consequence', 1]);
    expect(rows[0]).toMatchObject({ category: 'state-correction', kappa: null });
    expect(server.requests).toHaveLength(24);
    expect((await between('judge,judge-no-evidence')).rows[1]).toMatchObject({
      category: 'option',
      onlyFirst: 0,
      onlySecond: 12,
    });
    expect(JSON.stringify(server.requests.at(-1)?.response_format)).not.toContain('quote');
    expect(await between('offline,user')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('No reply has labels from both'),
    });
  });
});

test('missing calls that read alike are one finding, which counts them', async () => {
  const actions = [1, 2].map((amount) => ({ name: 'charge_card', kwargs: { amount } }));
  const traj = [
    { role: 'user', content: 'Pay both bills.' },
    { role: 'assistant', content: 'Goodbye.' },
  ];
  const log = saveFile([{ task_id: 0, reward: 0, info: { task: { actions } }, traj }]);
  expect(ofRule((await untold(['check', log, '--json'])).rows, 'unexpected-edit')).toMatchObject([
    { message: expect.stringContaining('2 such calls are missing') },
  ]);
});
