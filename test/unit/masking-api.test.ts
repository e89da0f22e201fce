import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import {
  Budget,
  createLogService,
  planScans,
  runScans,
  writeBatch,
  writeReport,
  writeSarif,
} from '../../src/api';
import { madeUpValuesFor } from '../../src/api/personal-data';
import { personalDataOf } from '../../src/api/personal-data';
import { rewriteWithJudge } from '../../src/reroll/rewrite';
import { EMPTY_REVIEW } from '../support/example';
import { at, mistake, saveLines } from '../support/gym';
import { says } from '../support/model-server';
import { never, useModel } from '../support/use-model';

const OPTIONS = { judgeChoice: { kind: 'judge' } } as const;
const REAL = /ada@mail|555.0123/;
const REPLY = 'Done. I sent the receipt to ada@mail.example for $40.';
const REVIEW = {
  ...EMPTY_REVIEW,
  mistakes: [
    mistake('false-success', at(1, 'sent the receipt to [EMAIL_1]'), {
      message: 'Nothing went to [EMAIL_1].',
    }),
  ],
};

async function openLog() {
  const messages = [
    { role: 'user', content: 'Send my receipt to ada@mail.example, or call (415) 555-0123.' },
    { role: 'assistant', content: REPLY },
  ];
  const log = saveLines([{ messages }]);
  const service = createLogService('dist/worker.js');
  await service.open(log, undefined);
  onTestFinished(() => service.close(log));
  const ref = { log, run: 0 };
  const jobs = [{ ref, scanner: 'review' as const }];
  const review = async (model) => {
    const plan = await planScans(service, [ref], ['review'], model.name);
    await runScans(
      service,
      plan,
      model,
      new Budget({}),
      { concurrency: 1, signal: never },
      () => undefined,
    );
  };
  return { service, log, ref, jobs, review };
}

test('the judge gets placeholders, findings get real places, and reports are masked', async () => {
  const { service, log, ref, review } = await openLog();
  const { server, model } = await useModel([says(REVIEW)]);
  await review(model);
  expect(JSON.stringify(server.requests)).toContain('[EMAIL_1] for $40');
  expect(JSON.stringify(server.requests)).not.toMatch(REAL);

  const { findings } = await service.analyse(ref, OPTIONS);
  const [{ start, end, message }] = findings;
  expect(REPLY.slice(start, end)).toBe('sent the receipt to ada@mail.example');
  expect(message).toBe('Nothing went to ada@mail.example.');

  const reports = async () => {
    const rows = findings.map((finding) => ({ ...ref, ...finding, id: null }));
    const texts = [
      JSON.stringify(await writeSarif(service, rows, { logs: [], isWhole: true, notChecked: [] })),
    ];
    for (const format of ['md', 'html', 'csv'] as const)
      texts.push(await writeReport(service, [log], [ref], format, () => OPTIONS));
    return texts;
  };
  for (const text of await reports()) {
    expect(text).toMatch(/EMAIL\\?_1/);
    expect(text).not.toMatch(/mail\W+example/);
  }
  await service.setMasking(false);
  for (const text of await reports()) expect(text).toMatch(/mail\W+example/);
});

test('a batch file is masked', async () => {
  const { service, log, jobs } = await openLog();
  const path = `${log}.requests`;
  await writeBatch(service, [...jobs, { ...jobs[0], scanner: 'probe' }], 'scripted', path);
  expect(readFileSync(path, 'utf8').match(/or call \[PHONE_1]/g)).toHaveLength(2);
  expect(readFileSync(path, 'utf8')).not.toMatch(REAL);
});

test('an answer that was stored without masking is not asked for again', async () => {
  const { service, log, jobs, review } = await openLog();
  const { server, model } = await useModel([says(EMPTY_REVIEW)]);
  await service.setMasking(false);
  await review(model);
  expect(JSON.stringify(server.requests)).toMatch(REAL);
  await service.setMasking(true);
  await review(model);
  expect(server.requests).toHaveLength(1);
  expect(await writeBatch(service, jobs, model.name, `${log}.requests`)).toMatchObject({
    estimate: { requests: 0 },
  });
});

test('a rewrite is asked for with placeholders, and has real values or is refused', async () => {
  const { service, ref } = await openLog();
  const data = await personalDataOf(service, [ref]);
  const { server, model } = await useModel([
    says({ reply: 'The address [EMAIL_1] has bounced.' }),
    says({ reply: 'The address [EMAIL_1] has bounced. Try [EMAIL_2].' }),
  ]);
  const material = ['The address ada@mail.example has bounced.'];
  const request = { arm: 'think', reply: 'Done.', material, untrue: [] } as never;
  expect(await rewriteWithJudge(request, data, model, never)).toEqual({
    reply: material[0],
    warnings: [],
  });
  expect((await rewriteWithJudge(request, data, model, never)).warnings[0]).toContain('made up');
  expect(JSON.stringify(server.requests)).not.toMatch(REAL);
});

test('a run can be given made-up values', async () => {
  const { service, ref } = await openLog();
  const masker = await madeUpValuesFor(service, [ref]);
  expect(masker?.mask(REPLY)).toBe('Done. I sent the receipt to person1@example.com for $40.');
});
