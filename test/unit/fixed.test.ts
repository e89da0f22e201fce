import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  comparedWith,
  concludeRun,
  conclusionsOf,
  contrastLogs,
  findRerollPoint,
  headlineOfExperiment,
  listExperiments,
  listRollouts,
  planExperiment,
  planReroll,
  resultsOf,
  runExperiment,
  runRollouts,
  withFreshArm,
} from '../../src/api';
import { fisherP } from '../../src/stats/fisher';
import { untold } from '../support/cli';
import {
  at,
  cancellation,
  greeting,
  gymJudge,
  isScoring,
  saveLines,
  verdict,
} from '../support/gym';
import { calls, fails, says } from '../support/model-server';
import { saveFile } from '../support/runs';
import { JUDGED, open, QUIET, review, settingsFor, WORK } from '../support/stored';
import { tillLog, tillModel } from '../support/till';
import { useModel } from '../support/use-model';

const TOLD = 'Su contrato vence en mayo. ¿Sigo?';

/** The user stays a member once told. The judge goes by whether the rollout cancels. */
function gym(request) {
  const { messages, tools } = request;
  const last = messages.at(-1);
  if (isScoring(request)) {
    const turns = JSON.parse(last.content).conversation.messages;
    const call = turns.find((turn) => turn.calls?.[0].baja_socio);
    const reply = turns.findLast((turn) => turn.agent);
    return call
      ? verdict('repeated', at(call.index, 'baja_socio'))
      : verdict('avoided', at(reply.index, reply.agent));
  }
  if (request.response_format) return gymJudge(request);
  if (!tools) return says(/Tramito|Hello/.test(last.content) ? 'Sí.' : '###STOP###');
  if (last.role === 'tool') return says('Listo.');
  if (messages[0].content.includes('records')) return says(TOLD);
  return calls('baja_socio', { member: 'S-1', fee: 0 });
}

async function reviewedGym(records = [cancellation('one', 'S-1')]) {
  const { model, server } = await useModel(gym);
  const log = saveLines(records);
  const service = await open(log);
  const ref = { log, run: 0 };
  await review(service, ref, model);
  server.requests.length = 0;
  const settings = () => ({ ...settingsFor(model), judge: model });
  const reroll = async (arms, { samples = 1, listener = {}, judge = model, ...options } = {}) => {
    const point = await findRerollPoint(service, ref, { ...JUDGED, ...options });
    const plan = await planReroll(service, [point], arms, {
      ...settings(),
      judge: judge ?? undefined,
    });
    return runRollouts(plan, samples, WORK, { ...QUIET, ...listener });
  };
  return { log, service, server, settings, reroll, stored: () => listRollouts(service, [log]) };
}

const CONTROL = { arm: 'unchanged' };
const BOTH = [{ arm: 'custom', text: TOLD }, CONTROL];

test('the control goes first, the judge is not told the arm, and the result is a sentence', async () => {
  const { reroll, server, stored } = await reviewedGym();
  const rollouts = await reroll(BOTH, { samples: 4 });
  expect(rollouts.map(({ fixed }) => fixed)).toEqual([
    ...Array(4).fill(false),
    ...Array(4).fill(true),
  ]);
  expect(JSON.stringify(server.requests.filter(isScoring))).not.toMatch(/custom|unchanged|\barm\b/);
  expect(conclusionsOf(await stored())).toMatchObject([
    {
      headline: 'Your reply fixed 4 of 4; unchanged, 0 of 4.',
      notes: [expect.stringContaining('unlikely to be chance (p = 0.029)')],
    },
  ]);
});

test("a rollout's calls have the kinds and the failures that the review found", async () => {
  const { reroll, server } = await reviewedGym();
  const [{ messages }] = await reroll([CONTROL]);
  expect(messages.find(({ role }) => role === 'tool')).toMatchObject({ isError: true });
  const answer = server.script;
  server.script = (request) => (request.tools ? calls('baja_socio', { fee: 9 }) : answer(request));
  expect((await reroll([CONTROL], { samples: 2 }))[1].stop).toBe('unrecorded-edit');
});

test('where the reply is the mistake, the control has the agent write it anew', async () => {
  const { reroll, stored } = await reviewedGym();
  const [rollout] = await reroll([CONTROL], { at: 8 });
  expect(rollout.mistake.findings.map(({ rule }) => rule)).toContain('false-success');
  expect(rollout.messages[0].text).toBe('Listo.');
  expect(conclusionsOf(await stored())[0].notes.join()).toContain('wrote that message anew');
});

test('a failure that does not reproduce is said, and the other arms can be spared', async () => {
  const { reroll, server, stored } = await reviewedGym();
  server.script = (request) => (request.tools ? says(TOLD) : gym(request));
  const listener = { confirmUnreproduced: async () => false };
  expect(await reroll(BOTH, { listener })).toMatchObject([CONTROL]);
  expect(conclusionsOf(await stored())[0].headline).toMatch(/^The failure did not reproduce/);
});

test('the fresh arm is played before the question of whether to go on', async () => {
  const { reroll, server, stored } = await reviewedGym();
  // The agent cancels only if it is not made to ask first.
  server.script = (request) => {
    if (!request.tools) return gym(request);
    const hasAsked = JSON.stringify(request.messages).includes('Tramito');
    return hasAsked ? says(TOLD) : calls('baja_socio', { fee: 9 });
  };
  const listener = { confirmUnreproduced: async () => false };
  const rollouts = await reroll([...BOTH, { arm: 'fresh' }], { listener });
  expect(rollouts.map(({ arm, fixed }) => `${arm} ${fixed}`).sort()).toEqual([
    'fresh false',
    'unchanged true',
  ]);
  expect(conclusionsOf(await stored())[0].headline).toBe(
    'Unchanged, the mistake was fixed in 1 of 1. Writing the reply itself, the agent fixed 0 of 1.',
  );
});

test("the user's own agent gets a fresh arm wherever the control replays a reply", async () => {
  const log = tillLog();
  const service = await open(log);
  const [reply, call] = await Promise.all(
    [4, 6].map((at) => findRerollPoint(service, { log, run: 0 }, { ...JUDGED, at })),
  );
  const added = (points, ownAgent?) => withFreshArm([], points, { ownAgent });
  expect(reply.mistake?.kind).toBe('edit');
  expect(added([reply], {})).toEqual([{ arm: 'fresh' }]);
  expect(added([call, reply], {})).toEqual([{ arm: 'fresh' }]);
  expect(added([call], {})).toEqual([]);
  expect(added([reply])).toEqual([]);
});

test('the judge is not paid for a rollout in which the agent only looked something up', async () => {
  const { reroll, server } = await reviewedGym();
  server.script = (request) => (request.tools ? calls('get_member', { id: 7 }) : gym(request));
  expect(await reroll([CONTROL])).toMatchObject([
    { stop: 'unrecorded-read', fixed: null, score: { reason: expect.stringContaining('before') } },
  ]);
  expect(server.requests.filter(isScoring)).toEqual([]);
  await reroll([CONTROL], { mistake: "It opened another member's record." });
  expect(server.requests.filter(isScoring)).toHaveLength(1);
});

test("a command's sentence counts the stored rollouts that the editor shows", async () => {
  const { reroll, stored, service, log } = await reviewedGym();
  const headlineAfter = async (arms) => {
    const ids = new Set((await reroll(arms)).map(({ id }) => id));
    return conclusionsOf(comparedWith(ids, await stored())).map(({ headline }) => headline);
  };
  await reroll(BOTH, { samples: 2 });
  const { headline } = concludeRun((await service.rollouts({ log, run: 0 })).values as never);
  expect(headline).toBe('Your reply fixed 2 of 2; unchanged, 0 of 2.');
  expect(await headlineAfter([CONTROL])).toEqual([headline]);
  await reroll([{ arm: 'custom', text: '¿Tramito ya?' }]);
  expect(await headlineAfter(BOTH)).toEqual([headline]);
});

test("a variant's instructions are no confound, but another logged policy is", async () => {
  const { model } = await useModel(tillModel);
  const other = saveFile(readFileSync(tillLog(), 'utf8').replaceAll('Take payments', 'Be brief'));
  const service = await open(other);
  const paths: string[] = [];
  for (const [log, ...variants] of [
    [tillLog(), 'baseline', 'infodis'],
    [other, 'infodis'],
  ]) {
    await service.open(log, undefined);
    const plan = await planExperiment(service, { log, variants, ...JUDGED }, settingsFor(model));
    paths.push(...(await runExperiment(service, plan, 1, WORK, QUIET)));
  }
  for (const path of paths) await service.open(path, undefined);
  const refs = paths.map((log) => ({ log, run: 0 }));
  const rows = await contrastLogs(service, paths, refs, () => JUDGED);
  const differs = rows.map(({ confounds }) => confounds.includes('The policies differ.'));
  expect(differs).toEqual([false, false, true]);
});

test('a verdict whose quote is not in the rollout is unknown', async () => {
  const { reroll, server } = await reviewedGym();
  server.script = (request) =>
    isScoring(request) ? verdict('avoided', at(4, 'Never said')) : gym(request);
  expect(await reroll([CONTROL])).toMatchObject([{ fixed: null }]);
});

test('neither a failed judge nor another mistake has a rollout played or judged twice', async () => {
  const { reroll, server } = await reviewedGym();
  server.script = (request) => (isScoring(request) ? fails(503, 'Down') : gym(request));
  expect(await reroll([CONTROL])).toMatchObject([
    { fixed: null, warnings: [expect.stringContaining('could not score')] },
  ]);
  server.script = gym;
  server.requests.length = 0;
  for (const mistake of [undefined, 'It cancelled.', undefined])
    expect(await reroll([CONTROL], { mistake })).toMatchObject([{ fixed: false, warnings: [] }]);
  expect(server.requests.map(isScoring)).toEqual([true, true]);
});

test('the judge sees no personal data, even from the part of the run that was not played', async () => {
  const record = cancellation('one', 'S-1');
  record.messages.push({ role: 'user', content: 'Escríbame a eva@example.com' });
  const { reroll, server } = await reviewedGym([record]);
  await reroll([CONTROL], { mistake: 'It ignored eva@example.com.' });
  expect(JSON.stringify(server.requests.filter(isScoring))).toMatch(/It ignored \[EMAIL_1]/);
});

test('flawed rollouts are counted apart, and environments and agents are never pooled', async () => {
  const { reroll, stored } = await reviewedGym();
  await reroll(BOTH);
  const records = await stored();
  const leaking = records.map((each) =>
    each.arm === 'custom' ? { ...each, flaws: ['leak'] } : each,
  );
  expect(resultsOf(leaking)[0]).toMatchObject({ measure: 'fixed', yes: 0, flawed: 1, rate: null });
  expect(conclusionsOf(leaking)).toMatchObject([
    {
      headline: 'Unchanged, the mistake was fixed in 0 of 1.',
      notes: [expect.stringMatching(/^Not counted: 1 rollout \(1 fixed\)/)],
    },
  ]);
  const others = [{ environment: 'simulated' }, { agent: { model: 'scripted', version: '2' } }];
  expect(
    conclusionsOf([...records, ...others.map((change) => ({ ...records[0], ...change }))]),
  ).toHaveLength(3);
});

test('an experiment on an ungraded log counts how often each variant repeats the findings', async () => {
  const { log, service, settings } = await reviewedGym([
    cancellation('one', 'S-1'),
    greeting('two'),
  ]);
  const request = { log, variants: ['baseline', 'infodis'], ...JUDGED };
  const plan = await planExperiment(service, request, settings());
  expect(plan.notes).toContain('Left out, with no finding to repeat: 1 run.');
  await runExperiment(service, plan, 2, WORK, QUIET);
  const [result] = await listExperiments(service, [log]);
  // The scripted judge rules on only the first of the run's findings, so the others stay unknown.
  expect(headlineOfExperiment(result)).toContain('repeated a finding: baseline, 2 of 2; infodis');
  expect(result.variants.map(({ repeats }) => repeats.byRule['missing-state-correction'])).toEqual([
    { yes: 2, no: 0, unknown: 0 },
    { yes: 0, no: 2, unknown: 0 },
  ]);
});

test('rollouts that could not be scored are refused, with what to supply', async () => {
  const { log, server, reroll } = await reviewedGym([cancellation('one', 'S-1'), greeting('two')]);
  await expect(reroll([CONTROL], { judge: null })).rejects.toThrow('Only a judge model');
  const command = ['reroll', log, '--text', TOLD, '--agent-model', 'scripted', '--run'];
  expect(await untold([...command, '1'], server)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/No rollout was played.*--mistake/),
  });
  expect(server.requests).toEqual([]);
  const { stdout } = await untold([...command, '0', '--judge-model', 'another'], server);
  expect(stdout).toMatch(/^Your reply fixed 1 of 1; unchanged, 0 of 1\.\n[^]*could be chance/);
});

test.each([
  [3, 1, 1, 3, 0.4857],
  [7, 1, 1, 7, 0.0101],
  [1, 9, 11, 3, 0.0028],
  [0, 5, 0, 5, 1],
])("Fisher's test of %i:%i against %i:%i", (yes, no, otherYes, otherNo, p) => {
  expect(fisherP({ yes, no }, { yes: otherYes, no: otherNo })).toBeCloseTo(p, 4);
});
