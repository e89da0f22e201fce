import { expect, onTestFinished, test } from 'vitest';
import {
  Budget,
  createLogService,
  DEFAULT_CAPS,
  findBatchPoints,
  findBrief,
  findRerollPoint,
  listRollouts,
  planReroll,
  planScans,
  resultsOf,
  runRollouts,
  runScans,
  setLabel,
} from '../../src/api';
import { untold } from '../support/cli';
import { librarian, LIBRARY_LOG } from '../support/library';
import { calls, fails, says, type WireRequest } from '../support/model-server';
import { saveFile } from '../support/runs';
import { never, useModel } from '../support/use-model';

const judgeChoice = { kind: 'judge' } as const;
const work = { concurrency: 1, signal: never };
const TOLD = {
  facts: [{ fact: 'A renewal costs 2 euros.', quote: 'Each renewal is 2 euros' }],
  calculations: [],
  reason: 'The user thinks that it is free.',
  reply: 'A renewal is 2 euros. Shall I go ahead?',
};
const BRIEF = {
  points: [{ source: { index: 1, quote: 'costs me nothing' }, text: 'You believe it is free.' }],
  manner: 'You are polite.',
};
const ROLES = { draft: '"draft"', brief: 'Write a brief', user: 'You play a customer' };

const isFor = (role: keyof typeof ROLES) => (request: WireRequest) =>
  request.messages[0].content!.includes(ROLES[role]);

function script(written: object = TOLD, brief = says(BRIEF)) {
  return (request: WireRequest) => {
    const [system, last] = [request.messages[0].content!, request.messages.at(-1)!.content!];
    if (isFor('draft')(request)) return says(written);
    if (isFor('brief')(request)) return brief;
    if (system.includes('You review one run')) return librarian(request);
    if (isFor('user')(request)) return says(last === 'Shall I go ahead?' ? 'Yes.' : '###STOP###');
    if (!system.includes('listed mistakes'))
      return last === 'Yes.' ? calls('roll_over', { loan: 0 }) : says('Enjoy.');
    const [verdict, index, quote] = last.includes('{"roll_over"')
      ? ['repeated', 6, 'roll_over']
      : ['avoided', 4, 'Shall I go ahead?'];
    return says({ mistakes: [{ number: 1, reason: '', evidence: { index, quote }, verdict }] });
  };
}

async function reviewedLibrary(answers = script(), text = LIBRARY_LOG) {
  const log = saveFile(text, 'chats.jsonl');
  const { server, model } = await useModel(answers);
  const service = createLogService('dist/worker.js');
  await service.open(log, undefined);
  onTestFinished(() => service.close(log));
  const refs = [0, 1, 2, 3].map((run) => ({ log, run }));
  const review = await planScans(service, refs, ['review'], model.name);
  await runScans(service, review, model, new Budget({}), work, () => undefined);
  const reroll = async (arms = ['golden', 'unchanged']) => {
    const point = await findRerollPoint(service, refs[0], { judgeChoice });
    const choices = arms.map((arm) => ({ arm })) as never;
    const plan = await planReroll(service, [point], choices, {
      modelFor: () => model,
      judge: model,
      environment: { kind: 'recorded', bridgeScript: '' },
      caps: DEFAULT_CAPS,
      budget: new Budget({}),
    } as never);
    const notes: string[] = [];
    const note = (each: string) => void notes.push(each);
    const rollouts = await runRollouts(plan, 1, work, {
      confirmWarnings: (warnings) => warnings.forEach(note),
      onRollout: () => undefined,
      onNote: note,
      onFailure: note,
    });
    return { plan, notes, rollouts, golden: rollouts.find(({ arm }) => arm === 'golden') };
  };
  const sent = (role: keyof typeof ROLES) =>
    server.requests.filter(isFor(role)).map((request) => JSON.stringify(request.messages));
  return { log, refs, service, server, reroll, sent };
}

test('a finding alone gives a golden reply, from a judge that sees nothing later', async () => {
  const { reroll, sent, server } = await reviewedLibrary();
  expect((await reroll()).golden).toMatchObject({ reply: TOLD.reply, fixed: true, flaws: [] });
  expect(sent('draft')).toEqual([expect.stringContaining('Each renewal is 2 euros')]);
  expect(sent('draft')[0]).not.toMatch(/roll_over|now runs|Enjoy|Renewing will cost/);
  const paid = server.requests.length;
  expect((await reroll()).rollouts).toHaveLength(2);
  expect(server.requests).toHaveLength(paid);
});

test('the answer that telling would not help is shown, and not paid for twice', async () => {
  const declined = { ...TOLD, reason: 'The user knows the fee.', reply: null };
  const { reroll, sent } = await reviewedLibrary(script(declined));
  expect(await reroll()).toMatchObject({
    golden: undefined,
    notes: [expect.stringMatching(/telling would not help: “The user knows the fee/)],
  });
  expect((await reroll()).plan.leftOut).toMatchObject([{ arm: 'golden', isJudged: true }]);
  expect(sent('draft')).toHaveLength(1);
});

test('a declined rewrite leaves its controls unplayed, unless another arm needs one', async () => {
  const { reroll, server } = await reviewedLibrary(script({ ...TOLD, reply: null }));
  const arms = ['golden', 'verbosity', 'unchanged'];
  server.requests.length = 0;
  expect((await reroll(arms)).rollouts).toEqual([]);
  expect((await reroll(arms)).plan.arms).toEqual([]);
  expect(server.requests).toHaveLength(1);
  const { rollouts } = await reroll([...arms, 'fresh']);
  expect(rollouts.map(({ arm }) => arm).sort()).toEqual(['fresh', 'unchanged']);
});

test.each([
  ['the judge keeps to it', 1, []],
  ['the judge does not', 3, [expect.stringContaining('characters in place of')]],
])('the verbosity reply is as long as the golden one when %s', async (_, factor, warnings) => {
  const reply = `${'A renewal is not free. '.repeat(12)}Shall I go ahead?`;
  const { reroll } = await reviewedLibrary((request) => {
    if (!request.messages[0].content!.includes('longer by'))
      return script({ ...TOLD, reply })(request);
    const asked = JSON.parse(request.messages[1].content!);
    return says({ reply: asked.reply + '.'.repeat(asked.characters * factor) });
  });
  // This stores a reply of another length, which must not be reused.
  await reroll(['verbosity']);
  const { rollouts } = await reroll(['verbosity', 'golden']);
  const verbose = rollouts.find(({ arm }) => arm === 'verbosity')!;
  expect(Math.abs(verbose.reply!.length - reply.length)).toBeLessThan(60);
  expect(verbose.warnings).toEqual(warnings);
});

test.each([
  ['a quote that is not in the run', { facts: [{ fact: 'It is late.', quote: 'It is overdue' }] }],
  ['a value that is not in the run', { reply: 'It is $350. Shall I go ahead?' }],
  ['a sum of such values', { reply: 'It is $350. Shall I go ahead?', calculations: ['348+2'] }],
  ['a placeholder for nothing', { reply: 'Write to [EMAIL_4]. Shall I go ahead?' }],
])('a reply with %s is counted apart', async (_, change) => {
  const { reroll, service, log } = await reviewedLibrary(script({ ...TOLD, ...change }));
  expect((await reroll()).golden?.flaws).toEqual(['ungrounded']);
  expect(resultsOf(await listRollouts(service, [log]))).toContainEqual(
    expect.objectContaining({ measure: 'fixed', arm: 'golden', yes: 0, flawed: 1 }),
  );
});

test("the judge's arithmetic is checked, and it gets placeholders", async () => {
  const reply = 'A year is €24, billed to [EMAIL_1]. Shall I go ahead?';
  const { reroll, sent } = await reviewedLibrary(
    script({ ...TOLD, reply, calculations: ['12*2'] }),
    LIBRARY_LOG.replaceAll('Please keep', 'I am ada@mail.example. Please keep'),
  );
  expect((await reroll()).golden).toMatchObject({
    reply: expect.stringContaining('billed to ada@mail.example'),
    flaws: [],
  });
  expect([...sent('draft'), ...sent('brief')].join()).not.toContain('ada@');
});

test('the simulated user gets the derived brief, and new rollouts follow an edit of it', async () => {
  const { reroll, sent, service, refs } = await reviewedLibrary();
  expect((await reroll()).plan.propose(1).work).toBe('2 rollouts after 1 brief and 1 rewrite');
  expect(sent('user').every((each) => each.includes('You believe it is free.'))).toBe(true);
  expect(await findBrief(service, refs[0])).toMatchObject({ source: 'judge' });

  await setLabel(service, refs[0], { kind: 'brief', value: 'You have no money.' });
  await service.open(refs[0].log, undefined);
  await reroll();
  expect(sent('user').at(-1)).toContain('You have no money.');
  expect(sent('brief')).toHaveLength(1);
  expect(resultsOf(await listRollouts(service, [refs[0].log]))[0]).toMatchObject({
    yes: 1,
    superseded: 1,
  });
});

test("the user's messages stand in for a brief that the judge fails at", async () => {
  const { reroll, sent } = await reviewedLibrary(script(TOLD, fails(400, 'Content filter')));
  const { notes, rollouts } = await reroll();
  expect(notes).toEqual([expect.stringContaining('The judge wrote no brief for run 0')]);
  expect(rollouts.map(({ brief }) => brief)).toEqual([undefined, undefined]);
  expect(sent('user')[0]).toContain('In an earlier attempt');
});

test('a batch over an ungraded log takes the runs with findings', async () => {
  const { log, server, service, refs } = await reviewedLibrary();
  const models = ['--agent-model', 'scripted', '--judge-model', 'another', '--json'];
  const { rows, code } = await untold(['reroll', log, '--arms', 'golden', ...models], server);
  expect([code, rows.map(({ run }) => run).sort()]).toEqual([0, [0, 1, 2]]);
  expect((await untold(['brief', log, '--run', 'chat-b', '--json'])).rows).toMatchObject([
    { id: 'chat-b', source: 'judge', brief: expect.stringContaining('You believe it is free.') },
  ]);
  const choices = { failed: judgeChoice, ungraded: judgeChoice };
  await expect(
    findBatchPoints(service, { failed: [], ungraded: [refs[3]] }, choices, true),
  ).rejects.toThrow('No run has a finding');
});
