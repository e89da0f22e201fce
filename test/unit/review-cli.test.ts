import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { untold } from '../support/cli';
import { copyOfExample, EMPTY_REVIEW, RUNS } from '../support/example';
import { cancellation, greeting, gymJudge, REVIEW, saveLines } from '../support/gym';
import { fails, says } from '../support/model-server';
import { saveFile } from '../support/runs';
import { useModel } from '../support/use-model';

const JUDGE = ['--judge-model', 'scripted'];
const gymLog = () =>
  saveLines([cancellation('first', 'S-1'), greeting('second'), cancellation('third', 'S-3')]);

test('an unreviewed log is never given an all-clear', async () => {
  const log = gymLog();
  const [text, json, sarif, explained, report] = await Promise.all([
    untold(['check', log]),
    untold(['check', log, '--json']),
    untold(['check', log, '--format', 'sarif']),
    untold(['explain', log]),
    untold(['report', log]),
  ]);
  for (const output of [text.stdout, json.stderr, sarif.stdout, explained.stdout, report.stdout])
    expect(output).toMatch(/Not checked[^]*3 of 3 runs: no review yet[^]*untold review/);
  expect(text.stdout).toMatch(/which tools change something: ficha_socio, baja_socio/);
  expect(existsSync(`${log}.untold`)).toBe(false);
});

test('a stored review counts in every command, unless --offline is given', async () => {
  const { server } = await useModel(gymJudge);
  const log = gymLog();
  const reviewed = await untold(['review', log, ...JUDGE, '--json'], server);
  expect(reviewed.rows).toMatchObject(
    ['first', 'second', 'third'].map((id, run) => ({ run, id, status: 'reviewed' })),
  );
  const [checked, text, offline, explained, causes, shown, report] = await Promise.all([
    untold(['check', log, '--json']),
    untold(['check', log]),
    untold(['check', log, '--json', '--offline']),
    untold(['explain', log, '--json']),
    untold(['explain', log]),
    untold(['show', log, '--run', 'third', '--json']),
    untold(['report', log]),
    untold(['review', log, ...JUDGE], server),
  ]);
  expect(server.requests).toHaveLength(3);

  expect(checked.code).toBe(1);
  expect(
    checked.rows.filter(({ id, source }) => id === 'first' && source === 'judge'),
  ).toMatchObject([
    {
      rule: 'missing-state-correction',
      severity: 'error',
      index: 1,
      evidence: [{ index: 3 }, { index: 6, call: 0 }],
      rerollAt: 4,
    },
    {
      rule: 'policy-violation',
      index: 6,
      evidence: [{ index: 0 }],
      message: expect.stringContaining('“Never waive the exit fee.”'),
    },
    { rule: 'false-success', index: 8, evidence: [{ index: 7 }] },
    { rule: 'unsupported-claim', index: 8 },
  ]);
  expect(text.stdout).toContain('(review by scripted)');
  expect(text.stdout).not.toContain('Not checked');
  expect(offline).toMatchObject({
    code: 0,
    rows: [],
    stderr: expect.stringContaining('leave out `--offline`'),
  });
  expect(explained.rows).toMatchObject(
    ['first', 'third'].map((id) => ({
      id,
      source: 'judge',
      suspects: [{ index: 4 }],
      injectAt: [{ index: 4 }],
    })),
  );
  expect(causes.stdout).toMatch(
    /2 {2}Left the user's false belief[^]*first, third\s+Add to the prompt[^]*Change the prompt: State the end date/,
  );
  expect(shown.rows[6]).toMatchObject({
    run: 2,
    calls: [{ kind: 'edit', kindIsGuess: false, rejected: true }],
  });
  expect(report.stdout).toMatch(
    /### Run third[^]*> The record says otherwise \(message 3\): "vence/,
  );
});

test('the judge overrules the quick check', async () => {
  const { server } = await useModel([says(EMPTY_REVIEW)]);
  const log = copyOfExample();
  const beliefs = async (...flags: string[]) =>
    (await untold(['check', log, '--json', ...flags])).rows.filter(
      ({ run, rule }) => run === RUNS.falsePlus && rule === 'missing-state-correction',
    );
  await untold(['review', log, ...JUDGE, '--run', String(RUNS.falsePlus)], server);
  expect(await beliefs()).toEqual([]);
  expect(await beliefs('--offline')).toMatchObject([{ source: 'offline' }]);
});

test('a mistake that fits no rule is a finding all the same, until it is dismissed', async () => {
  const { server } = await useModel([says({ ...EMPTY_REVIEW, explanation: REVIEW.explanation })]);
  const log = saveLines([cancellation('only', 'S-1')]);
  const { rows } = await untold(['check', log, ...JUDGE, '--json'], server);
  expect(rows).toMatchObject([
    { rule: 'other-mistake', index: 4, message: REVIEW.explanation.headline },
  ]);
  await untold(['dismiss', log, '--run', 'only', '--rule', 'other-mistake']);
  expect((await untold(['explain', log, '--json'])).rows).toEqual([]);
});

test('a larger sample extends a smaller one', async () => {
  const { server } = await useModel(gymJudge);
  const log = saveLines(Array.from({ length: 20 }, (_, position) => greeting(`guest ${position}`)));
  const sample = (size: string) =>
    untold(['review', log, ...JUDGE, '--sample', size, '--json'], server);
  expect((await sample('3')).rows).toHaveLength(3);
  expect((await sample('5')).rows).toHaveLength(5);
  expect(server.requests).toHaveLength(5);
  expect((await untold(['check', log])).stdout).toContain('15 of 20 runs: no review yet');
});

test('a run that the judge fails on is named, costs no other, and is tried again', async () => {
  const { server } = await useModel((request) =>
    request.messages[1].content!.includes('S-3') ? fails(400, 'Something odd') : gymJudge(request),
  );
  const log = gymLog();
  const first = await untold(['review', log, ...JUDGE, '--json'], server);
  expect(first.code).toBe(2);
  expect(first.rows.map(({ status }) => status)).toEqual([
    'reviewed',
    'reviewed',
    expect.stringMatching(/^skipped: .*Something odd/),
  ]);
  expect((await untold(['check', log])).stdout).toMatch(
    /1 of 3 runs: the review failed.*Something odd/,
  );
  server.script = gymJudge;
  expect((await untold(['review', log, ...JUDGE, '--json'], server)).rows[2].status).toBe(
    'reviewed',
  );
  expect(server.requests).toHaveLength(4);
});

test('what Untold 0.1 stored counts as a review of false beliefs only', async () => {
  const files = JSON.parse(readFileSync('test/fixtures/stored-v1.json', 'utf8'));
  const root = dirname(saveFile(''));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), JSON.stringify(content));
  }
  const checked = await untold(['check', join(root, 'log.json'), '--json']);
  expect(checked.rows).toContainEqual(
    expect.objectContaining({
      rule: 'missing-state-correction',
      source: 'judge',
      start: 19,
      end: 28,
    }),
  );
  expect(checked.stderr).toContain('2 of 2 runs: reviewed by Untold 0.1');
  const { rows } = await untold(['explain', join(root, 'log.json'), '--json']);
  expect(rows).toMatchObject([{ headline: 'Reviewed', fault: 'task', judge: 'm' }]);
});

describe('batch files', () => {
  const answered = ({ custom_id, body }, script = gymJudge) => {
    const { status = 200, body: answer } = script(body);
    return {
      id: 'batch_req',
      custom_id,
      response: { status_code: status, body: answer },
      error: null,
    };
  };

  async function batchOf(log: string, command = 'review') {
    const { server } = await useModel(gymJudge);
    const path = `${log}.requests`;
    const run = (...flags: string[]) =>
      untold([command, log, ...JUDGE, '--json', ...flags], server);
    return {
      server,
      run,
      read: (lines: object[]) => run('--read-batch', saveLines(lines)),
      async write() {
        await run('--write-batch', path);
        return readFileSync(path, 'utf8')
          .split('\n')
          .filter(Boolean)
          .map((line) => JSON.parse(line));
      },
    };
  }

  test('answers may come in any order, partly or with errors, and the next file holds the rest', async () => {
    const batch = await batchOf(saveLines(['a', 'b', 'c', 'd'].map((id) => cancellation(id, id))));
    const [a, b, c, d] = await batch.write();
    expect(a).toMatchObject({
      method: 'POST',
      url: '/v1/chat/completions',
      body: { model: 'scripted' },
    });
    expect(a.body.messages[0]).toEqual(b.body.messages[0]);

    const expired = {
      custom_id: b.custom_id,
      response: null,
      error: { code: 'batch_expired', message: 'Too late' },
    };
    const lines = [answered(d), expired, answered(a)];
    const { rows, code } = await batch.read(lines);
    expect(code).toBe(2);
    expect(rows.map(({ status }) => status)).toEqual([
      'reviewed',
      expect.stringContaining('batch_expired: Too late'),
      'waiting for a batch',
      'reviewed',
    ]);
    expect(await batch.write()).toEqual([b, c]);

    expect((await batch.read([...lines, answered(c), answered(b)])).code).toBe(0);
    expect(await batch.write()).toEqual([]);
    expect(batch.server.requests).toEqual([]);
  });

  test('a run that is refused as too long comes back in parts, and no part is asked twice', async () => {
    const messages = Array.from(
      { length: 20 },
      (_, turn) => greeting(`guest ${turn}`).messages,
    ).flat();
    const batch = await batchOf(saveLines([{ messages }]));
    const [whole] = await batch.write();
    await batch.read([
      answered(whole, () => fails(400, 'The maximum context length is 100 tokens')),
    ]);
    const [first, second] = await batch.write();
    await batch.read([answered(second)]);
    expect(await batch.write()).toEqual([first]);
    expect((await batch.read([answered(first)])).rows).toMatchObject([{ status: 'reviewed' }]);
  });

  test("another log's answers, or the requests themselves, are refused by name", async () => {
    const requests = await (await batchOf(saveLines([greeting('elsewhere')]))).write();
    const batch = await batchOf(gymLog());
    expect(await batch.read(requests.map((each) => answered(each)))).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('matched no request'),
    });
    expect((await batch.read(requests)).stderr).toContain('holds no answers');
  });

  test('no other file is written over', async () => {
    const log = gymLog();
    const before = readFileSync(log, 'utf8');
    const { stderr } = await (await batchOf(log)).run('--write-batch', log);
    expect(stderr).toContain('is not a batch of requests');
    expect(readFileSync(log, 'utf8')).toBe(before);
  });

  test('the probe goes through them too', async () => {
    const batch = await batchOf(saveLines([greeting('a')]), 'probe');
    const [request] = await batch.write();
    const disclosures = [{ index: 1, quote: 'how can I help', category: 'option' }];
    const { rows } = await batch.read([answered(request, () => says({ disclosures }))]);
    expect(rows).toMatchObject([{ probe: 'judge', disclosures: [{ start: 5, end: 19 }] }]);
  });
});
