import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  Budget,
  DEFAULT_CAPS,
  findRerollPoint,
  listRolloutGroups,
  listRollouts,
  planLocate,
  runLocate,
} from '../../src/api';
import { locationOf } from '../../src/reroll/locate/location';
import { DEFAULT_MAX_ROLLOUTS, nextRound, totalOf } from '../../src/reroll/locate/search';
import { dropProbabilities, informationAt } from '../../src/stats/change-point';
import { wilsonInterval } from '../../src/stats/wilson';
import { untold } from '../support/cli';
import { fails } from '../support/model-server';
import { indexOfTurn, PLANTED_LOG, plantedAgent, seeded, TURNS } from '../support/planted';
import { agent, makeRun, saveFile, user } from '../support/runs';
import { JUDGED, open } from '../support/stored';
import { never, useModel } from '../support/use-model';

async function searcher(script) {
  const log = saveFile(PLANTED_LOG, 'seats.jsonl');
  const service = await open(log);
  const { model, server } = await useModel(script);
  async function search(most = DEFAULT_MAX_ROLLOUTS) {
    const point = await findRerollPoint(service, { log, run: 0 }, JUDGED);
    const plan = await planLocate(service, point, {
      modelFor: () => model,
      judge: undefined,
      environment: { kind: 'recorded', bridgeScript: '' },
      caps: DEFAULT_CAPS,
      budget: new Budget({}),
    });
    const listener = { onRollout() {}, onNote() {} };
    const location = await runLocate(plan, most, { concurrency: 1, signal: never }, listener);
    return { ...location!, proposal: plan.propose(most) };
  }
  return { log, service, server, search };
}

const likeliest = (counts) => {
  const probabilities = dropProbabilities(counts);
  return probabilities.indexOf(Math.max(...probabilities));
};

describe('the search', () => {
  test('is right nine times in ten, for under half of what every turn needs for that', () => {
    const random = seeded(14);
    const fresh = () => Array.from({ length: TURNS }, () => ({ yes: 0, no: 0, unknown: 0 }));
    const draw = (rates, place, drop) =>
      rates[place][random() < (place < drop ? 0.8 : 0.05) ? 'yes' : 'no']++;
    const drops = Array.from({ length: 240 }, (_, trial) => 1 + (trial % TURNS));

    let [right, rollouts] = [0, 0];
    for (const drop of drops) {
      const rates = fresh();
      for (let round; (round = nextRound(rates, DEFAULT_MAX_ROLLOUTS)).length > 0;)
        for (const place of round) draw(rates, place, drop);
      right += Number(likeliest(rates) === drop);
      rollouts += totalOf(rates);
    }
    expect(right / drops.length).toBeGreaterThan(0.9);

    // With twice as many rollouts, spread over every turn, the same estimator does no better.
    const perTurn = Math.ceil((2 * rollouts) / drops.length / TURNS);
    const rightEvenly = drops.filter((drop) => {
      const rates = fresh();
      for (let sample = 0; sample < perTurn * TURNS; sample++) draw(rates, sample % TURNS, drop);
      return likeliest(rates) === drop;
    });
    expect(rightEvenly.length).toBeLessThanOrEqual(right);
  });

  test('its probabilities sum to one, and no sample is worth more than a bit', () => {
    const counts = fc.array(fc.record({ yes: fc.nat(500), no: fc.nat(500) }), { maxLength: 12 });
    fc.assert(
      fc.property(counts, (each) => {
        expect(dropProbabilities(each).reduce((a, b) => a + b)).toBeCloseTo(1);
        for (const bits of informationAt(each)) expect(bits > -1e-6 && bits <= 1).toBe(true);
      }),
    );
  });

  test("the interval is Wilson's", () => {
    expect(wilsonInterval(0.8, 10).map((end) => end.toFixed(3))).toEqual(['0.490', '0.943']);
  });
});

describe('through rollouts', () => {
  test('finds a planted turn, resumes without paying again, and stays out of the arms', async () => {
    const { log, service, server, search } = await searcher(plantedAgent(7, seeded(3)));
    const early = await search(4);
    expect(early.headline).toMatch(/^Not settled: the failure became certain between/);
    expect(early.setting).toMatch(/^4 rollouts/);

    const found = await search();
    expect(found.proposal.work).toBe('at most 36 rollouts');
    expect(found.headline).toContain(`became certain at message ${indexOfTurn(7)}.`);
    expect(found.turns.filter(({ decisive }) => decisive)).toMatchObject([{ index: 16 }]);

    const paid = server.requests.length;
    expect(await search()).toMatchObject({
      headline: found.headline,
      proposal: { estimate: { requests: 0 } },
    });
    expect(server.requests).toHaveLength(paid);
    expect(await listRollouts(service, [log])).toEqual([]);
    expect(await listRolloutGroups(service, log)).toMatchObject([{ name: 'locate' }]);
  });

  test.each([
    [[0, 0], "all but certain from the agent's first turn"],
    [[1, 1], 'did not reproduce'],
  ])('blames no turn when the rates are %j', async (rates, headline) => {
    const { search } = await searcher(plantedAgent(5, seeded(3), rates as [number, number]));
    const found = await search();
    expect(found.headline).toContain(headline);
    expect(found.turns.some(({ decisive }) => decisive)).toBe(false);
  });

  test('gives up early when no rollout gets a verdict', async () => {
    const { search } = await searcher([fails(400, 'maximum context length exceeded')]);
    expect(await search()).toMatchObject({
      headline: expect.stringMatching(/^No verdict/),
      setting: expect.stringMatching(/^6 rollouts/),
    });
  });

  test('the command prints a line for each turn tried', async () => {
    const { log, server } = await searcher(plantedAgent(8, seeded(3), [1, 0]));
    const { rows, code } = await untold(
      ['locate', log, '--run', '0', '--agent-model', 'scripted', '--json'],
      server,
    );
    expect(code).toBe(0);
    expect(rows.length).toBeLessThan(TURNS);
    const row = rows.find(({ decisive }) => decisive);
    expect(row).toMatchObject({ run: 0, index: indexOfTurn(8), fixed: row.samples });
    expect(row.interval).toEqual([expect.any(Number), 1]);
  });
});

test('many unknown outcomes keep a failure from being called certain', () => {
  const run = makeRun([user('Hello.'), agent('One.'), user('And?'), agent('Two.')]);
  const mistake = { kind: 'findings', findings: [{ message: 'Wrong.' }] };
  const setting = { at: 1, mistake, agent: { model: 'a' }, user: { model: 'u' } };
  const rollouts = (count, fixed, stop) => new Array(count).fill({ ...setting, fixed, stop });
  const failed = rollouts(16, false, 'user-stop');
  expect(locationOf(run, failed)!.isSettled).toBe(true);
  expect(locationOf(run, [...failed, ...rollouts(9, null, 'unrecorded-read')])).toMatchObject({
    isSettled: false,
    headline: expect.stringContaining('9 more ended as unknown'),
  });
});
