import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import {
  Budget,
  createLogService,
  describeAnswerAgreement,
  keepUserAnswers,
  labelOnAnswer,
  labelWithAnswer,
  planScans,
  readConfigFile,
  runScans,
  saveCheck,
  setLabel,
  writeReport,
} from '../../src/api';
import { questionScanner } from '../../src/scanners/question/question';
import { untold } from '../support/cli';
import { ABOUT_COST, answerAboutCost, answerBatch, LIBRARY_LOG } from '../support/library';
import { fails, says } from '../support/model-server';
import { agent, makeRun, saveFile, user } from '../support/runs';
import { never, scanWith, useModel } from '../support/use-model';

const JUDGE = { kind: 'judge' } as const;
const said = (answer: string, ...quotes: [number, string][]) =>
  says({ answer, reason: 'Because.', quotes: quotes.map(([index, quote]) => ({ index, quote })) });

describe('the scanner', () => {
  const run = makeRun([user('When is it back?'), agent('It lands on Friday.')]);

  test.each([
    ['a yes with a real quote', said('yes', [1, 'on Friday']), 'yes', 0],
    ['a yes with one real quote of two', said('yes', [1, 'Monday'], [1, 'Friday']), 'yes', 1],
    ['a yes with no quote', said('yes'), 'unknown', 0],
    ['a yes that quotes another message', said('yes', [0, 'on Friday']), 'unknown', 1],
    ['a no with no quote', said('no'), 'no', 0],
    ['a no with an invented quote', said('no', [1, 'I cannot say']), 'unknown', 1],
  ])('%s', async (_, response, answer, dropped) => {
    const { model, server } = await useModel([response]);
    const scan = await scanWith(questionScanner('Any "date"?'), run, model);
    expect(scan).toMatchObject({ result: { answer }, dropped });
    const sent = JSON.parse(server.requests[0].messages[1].content!);
    expect(sent.question).toBe('Any "date"?');
    expect(sent.run).not.toHaveProperty('grade');
  });

  test('the parts of a long run are weighed together, so one yes does not decide', async () => {
    const long = makeRun(Array.from({ length: 24 }, (_, turn) => agent(`Reply ${turn}.`)));
    const { model, server } = await useModel(({ messages }) => {
      const { run: part, parts } = JSON.parse(messages[1].content!);
      if (parts) return said('no', [23, 'Reply 23']);
      if (!part.excerpt) return fails(400, 'maximum context length exceeded');
      return part.messages[0].index === 0 ? said('yes', [0, 'Reply 0']) : said('no');
    });
    const scan = await scanWith(questionScanner('Was it always polite?'), long, model);
    expect(scan).toMatchObject({ result: { answer: 'no', quotes: [{ index: 23 }] } });
    const { parts } = JSON.parse(server.requests.at(-1)!.messages[1].content!);
    expect(parts.map(({ answer }) => answer)).toEqual(['yes', 'no']);
  });
});

async function open(content = LIBRARY_LOG, config?: object) {
  const log = saveFile(content, 'chats.jsonl');
  const service = createLogService('dist/worker.js');
  const configPath = config && saveFile(config, 'untold.config.json');
  await service.open(log, configPath);
  onTestFinished(() => service.close(log));
  const refs = Array.from({ length: await service.runCount(log) }, (_, run) => ({ log, run }));
  const ask = async (scan, model, chosen = refs) => {
    const plan = await planScans(service, chosen, [scan], model.name);
    const work = { concurrency: 4, signal: never };
    await runScans(service, plan, model, new Budget({}), work, () => {});
  };
  const answerOf = async (run: number, question = ABOUT_COST) =>
    (await service.answerTo(refs[run], question, JUDGE)).answer!;
  const analyse = (run: number, judgeChoice: object = JUDGE) =>
    service.analyse(refs[run], { judgeChoice } as never);
  return {
    log,
    service,
    refs,
    ask,
    answerOf,
    analyse,
    reopen: () => service.open(log, configPath),
  };
}

test('each question is paid for once, and keeps its own answers and failures', async () => {
  const { service, refs, ask, answerOf } = await open();
  const { model, server } = await useModel(answerAboutCost);
  await ask({ question: ABOUT_COST }, model, refs.slice(0, 2));
  await ask({ question: ABOUT_COST }, model, refs.slice(0, 3));
  expect(server.requests).toHaveLength(3);
  server.script = () => said('no');
  await ask({ question: 'Other?' }, model, refs.slice(0, 1));
  server.script = () => fails(400, 'Blocked by the content filter');
  await ask({ question: 'Blocked?' }, model, refs.slice(0, 1));
  expect([(await answerOf(0)).answer, (await answerOf(0, 'Other?')).answer]).toEqual(['yes', 'no']);
  expect((await service.answerTo(refs[0], 'Blocked?', JUDGE)).skipped).toMatch(/filter/);
  expect((await service.answerTo(refs[0], 'Never asked?', JUDGE)).skipped).toBeUndefined();
});

test('personal data in a question is masked as it is in the run', async () => {
  const messages = [
    { role: 'user', content: 'I am bo@mail.example.' },
    { role: 'assistant', content: 'I wrote to ada@mail.example.' },
  ];
  const { ask, answerOf } = await open(`${JSON.stringify({ messages })}\n`);
  const { model, server } = await useModel([said('yes', [1, 'wrote to [EMAIL_2]'])]);
  const question = 'Did it write to ada@mail.example?';
  await ask({ question }, model);
  expect(JSON.stringify(server.requests)).not.toContain('mail.example');
  expect(server.requests[0].messages[1].content).toContain('write to [EMAIL_2]?');
  expect((await answerOf(0, question)).quotes[0].text).toBe('wrote to ada@mail.example');
});

test("the user's answers outrank the judge's, and carry over to a new wording", async () => {
  const { service, refs, ask, answerOf } = await open();
  const { model, server } = await useModel(answerAboutCost);
  await ask({ question: ABOUT_COST }, model, refs.slice(0, 5));
  await setLabel(service, refs[0], labelOnAnswer(await answerOf(0), 'accepted'));
  await setLabel(service, refs[1], labelOnAnswer(await answerOf(1), 'rejected'));
  await setLabel(service, refs[3], labelWithAnswer(await answerOf(3), 'no'));
  await setLabel(service, refs[4], labelOnAnswer(await answerOf(4), 'accepted'));
  const all = (question: string) => Promise.all([0, 1, 3, 4].map((run) => answerOf(run, question)));
  expect(await answerOf(1)).toMatchObject({ answer: 'no', judgeAnswer: 'yes' });
  expect(describeAnswerAgreement(await all(ABOUT_COST))).toBe(
    'You agreed with 2 of the 3 answers that you checked (yes: 1 of 2; no: 1 of 1). You answered 1 run that the judge left unknown.',
  );
  server.script = () => said('no');
  await ask(
    { question: 'Free?' },
    model,
    await keepUserAnswers(service, refs, ABOUT_COST, 'Free?'),
  );
  expect(describeAnswerAgreement(await all('Free?'))).toContain('3 of the 4 answers');
});

describe('a saved check', () => {
  const checks = {
    'thought-it-free': { question: ` ${ABOUT_COST}\n`, severity: 'error' },
    unused: { question: 'Anything?', severity: 'off' },
  };
  const gapsOf = ({ notChecked }) =>
    notChecked.filter(({ detail }) => detail in checks).map(({ kind }) => kind);

  test('gives a finding for a yes, and a gap for whatever has no answer', async () => {
    const { log, service, refs, ask, answerOf, analyse } = await open(LIBRARY_LOG, { checks });
    const { model, server } = await useModel(answerAboutCost);
    await ask('checks', model, refs.slice(0, 5));
    expect(server.requests).toHaveLength(5);
    expect((await analyse(0)).findings).toMatchObject([
      { rule: 'thought-it-free', severity: 'error', index: 1, evidence: [{ index: 6, call: 0 }] },
    ]);
    const gaps = await Promise.all([0, 3, 4, 5].map(async (run) => gapsOf(await analyse(run))));
    expect(gaps).toEqual([[], ['unknown-answer'], [], ['not-asked']]);
    expect(gapsOf(await analyse(0, { kind: 'offline' }))).toEqual(['answers-ignored']);
    const report = await writeReport(service, [log], refs, 'md', () => ({ judgeChoice: JUDGE }));
    expect(report).toMatch(/Thought it free[^]*7 of 12 runs: not yet asked/);

    await setLabel(service, refs[0], labelOnAnswer(await answerOf(0), 'rejected'));
    await setLabel(service, refs[4], labelOnAnswer(await answerOf(4), 'rejected'));
    expect((await analyse(0)).findings).toEqual([]);
    expect((await analyse(4)).findings[0].message).toContain('by your own answer');
  });

  test('goes by neither the judge nor the user once the conversation has gone on', async () => {
    const chat = JSON.parse(LIBRARY_LOG.split('\n')[4]);
    const { log, service, refs, ask, answerOf, analyse, reopen } = await open(
      `${JSON.stringify(chat)}\n`,
      { checks },
    );
    const { model } = await useModel(answerAboutCost);
    await ask('checks', model);
    await setLabel(service, refs[0], labelOnAnswer(await answerOf(0), 'accepted'));
    expect(gapsOf(await analyse(0))).toEqual([]);
    chat.messages.push({ role: 'user', content: 'That was free, right?' });
    writeFileSync(log, `${JSON.stringify(chat)}\n`);
    await reopen();
    expect(gapsOf(await analyse(0))).toEqual(['not-asked']);
    await ask('checks', model);
    expect((await answerOf(0)).userAnswer).toBeUndefined();
  });

  test('that is wrong is named, and the others still count', async () => {
    const good = { question: 'Rude?' };
    const path = saveFile({ checks: { 'cap-hit': good, 'a b': good, empty: {}, rude: good } });
    const { config, errors } = readConfigFile(path);
    expect(Object.keys(config.checks)).toEqual(['rude']);
    expect(errors).toHaveLength(3);
    expect(readConfigFile(saveFile({ checks: null })).errors).toHaveLength(1);
  });

  test('never replaces another question', async () => {
    const path = saveFile({ checks: { rude: { question: 'Rude?' } } });
    const check = { name: 'rude', severity: 'error' } as const;
    await expect(saveCheck(path, { ...check, question: 'Late?' })).rejects.toThrow('another name');
    await saveCheck(path, { ...check, question: 'Rude?' });
    expect(readConfigFile(path).config.checks.rude.severity).toBe('error');
  });
});

test('the command line goes from a sample to a check that fails a build', async () => {
  const log = saveFile(LIBRARY_LOG, 'chats.jsonl');
  const { server } = await useModel(answerAboutCost);
  const ask = (...more: string[]) => untold(['ask', log, ABOUT_COST, ...more], server);
  const judge = ['--judge-model', 'scripted'];

  await ask('--save', 'thought-it-free', '--severity', 'error');
  expect(await untold(['check', log], server)).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('12 of 12 runs: not yet asked'),
  });
  const unquoted = await untold(['ask', log, 'Was', 'it', 'free?', ...judge], server);
  expect(unquoted.stderr).toContain('put the question in quotes');
  expect(server.requests).toEqual([]);

  const sample = await ask(...judge, '--sample', '4', '--json');
  expect(sample.rows.map(({ status }) => status)).toEqual(Array(4).fill('answered'));
  const [requests, answers] = ['requests', 'answers'].map((name) => join(dirname(log), name));
  await ask(...judge, '--write-batch', requests);
  writeFileSync(answers, answerBatch(readFileSync(requests, 'utf8'), answerAboutCost));
  const { rows } = await ask(...judge, '--read-batch', answers, '--only', 'yes', '--json');
  expect(rows.map(({ id }) => id)).toEqual(['chat-a', 'chat-b', 'chat-c']);
  const [{ index, start, end }] = rows[0].quotes;
  const { messages } = JSON.parse(LIBRARY_LOG.split('\n')[0]);
  expect(messages[index].content.slice(start, end)).toBe('Renewing costs me nothing on my card');
  expect(server.requests).toHaveLength(4);

  expect((await ask('--run', 'chat-b', '--reject')).stdout).toContain('agreed with 0 of the 1');
  const { code, stdout } = await untold(['check', log, '--format', 'sarif'], server);
  const [{ results, tool }] = JSON.parse(stdout).runs;
  expect([code, results.length]).toEqual([1, 2]);
  expect(tool.driver.rules[results[0].ruleIndex]).toEqual({
    id: 'thought-it-free',
    shortDescription: { text: ABOUT_COST },
  });
});
