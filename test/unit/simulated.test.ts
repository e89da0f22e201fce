import { describe, expect, test } from 'vitest';
import {
  Budget,
  conclusionsOf,
  DEFAULT_CAPS,
  describeEnding,
  exportRollouts,
  findRerollPoint,
  listRollouts,
  planReroll,
  runRollouts,
} from '../../src/api';
import { RunDocument } from '../../src/analysis/documents/run-document';
import { CallIndex } from '../../src/reroll/environments/like-calls';
import { EnvironmentState, Recordings } from '../../src/reroll/environments/recordings';
import { callsOf } from '../../src/transcript/run';
import { calls, says } from '../support/model-server';
import { QUIET } from '../support/own-agent';
import { makeRun, readLog, saveFile, tool, user } from '../support/runs';
import { JUDGED, open } from '../support/stored';
import { never, useModel } from '../support/use-model';

function exchange(name: string, values: object, content: string) {
  const call = {
    id: name,
    type: 'function',
    function: { name, arguments: JSON.stringify(values) },
  };
  return [
    { role: 'assistant', content: null, tool_calls: [call] },
    { role: 'tool', tool_call_id: name, content },
  ];
}

function chat(task_id: string, reward: number, day: string, room: string, owner: string) {
  const messages = [
    { role: 'system', content: 'You let meeting rooms.' },
    { role: 'user', content: 'A room, please. I believe they are all free of charge.' },
    ...exchange('search_rooms', { day }, JSON.stringify({ free: ['Oak'], email: owner })),
    { role: 'assistant', content: 'Shall I book?' },
    { role: 'user', content: 'Yes.' },
    ...exchange('book_room', { room }, `Booked ${room}.`),
  ];
  return JSON.stringify({ task_id, reward, instruction: 'You want the GOLDEN room.', messages });
}

const LOG = [
  chat('a', 0, 'Monday', 'Oak', 'first@example.com'),
  chat('a', 1, 'Monday', 'GOLDEN', 'first@example.com'),
  chat('b', 1, 'Friday', 'Elm', 'second@example.com'),
].join('\n');

const written = (result: string, status = 'answered') => says({ check: '', status, result });
const search = (day: string) => calls('search_rooms', { day });

async function rooms(agentAnswers, toolAnswers = [written('{"free":["Ash"]}')]) {
  const log = saveFile(LOG, 'rooms.jsonl');
  const service = await open(log);
  const [assistant, judge] = [await useModel(agentAnswers), await useModel(toolAnswers)];
  const person = await useModel([says('Yes.')]);
  async function reroll(kind = 'simulated') {
    const budget = new Budget({});
    const point = await findRerollPoint(service, { log, run: 0 }, { ...JUDGED, at: 4 });
    const plan = await planReroll(service, [point], [{ arm: 'unchanged' }], {
      modelFor: (party) => (party === 'user' ? person : assistant).model,
      judge: judge.model,
      environment: { kind, bridgeScript: '' } as never,
      caps: DEFAULT_CAPS,
      budget,
    });
    const [rollout] = await runRollouts(plan, 1, { concurrency: 1, signal: never }, QUIET);
    return { rollout, budget, notes: plan.notes.join(' '), proposal: plan.propose(2) };
  }
  const asked = () => judge.server.requests.map(({ messages }) => messages[1].content!);
  return { log, service, reroll, asked };
}

describe('the simulated environment', () => {
  test('asks only for what was not recorded, and only once in a state', async () => {
    const answers = [search('Monday'), search('Sunday'), search('Sunday')];
    const { reroll, asked } = await rooms([...answers, calls('book_room', { room: 'GOLDEN' })]);
    const { rollout, budget } = await reroll();

    expect(rollout).toMatchObject({ fixed: true, environment: 'simulated', simulated: [9, 11] });
    expect(asked()).toHaveLength(1);
    expect(rollout.usage).toEqual(budget.usage);
    expect(describeEnding(rollout)).toContain('2 simulated results');
  });

  test('is grounded in calls, masked, and never told the answer or what was said', async () => {
    const { reroll, asked } = await rooms(
      [search('Sunday'), calls('book_room', { room: 'Ash' })],
      [written('{"free":["Ash"],"email":"[EMAIL_2]"}'), written('Booked Ash.', 'changed')],
    );
    const { rollout } = await reroll();

    const { tool: schema, others, history, logged } = JSON.parse(asked()[1]);
    expect(schema.parameters.required).toEqual(['room']);
    expect(others).toMatchObject([{ data: 'other', result: 'Booked Elm.' }]);
    expect(logged).toMatchObject([{ result: 'Booked Oak.' }]);
    expect(history.map(({ result }) => result.free)).toEqual([['Oak'], ['Ash']]);
    expect(asked().join()).not.toMatch(/GOLDEN|free of charge|@example/);
    expect(rollout.messages[3].text).toMatch(/@example\.com/);
  });

  test("keeps the run's own personal data, and makes up the rest", async () => {
    const { reroll, asked } = await rooms(
      [search('Sunday'), search('Tuesday'), calls('book_room', { room: 'Oak' })],
      [written('["[EMAIL_1]","[EMAIL_2]","[EMAIL_5]","[EMAIL_5]"]'), written('Ask [EMAIL_9].')],
    );
    const { messages } = (await reroll()).rollout;
    expect(asked()[0]).toContain('[EMAIL_2]');
    expect(JSON.parse(messages[3].text).sort()).toEqual([
      'first@example.com',
      'person1@example.com',
      'person2@example.com',
      'person2@example.com',
    ]);
    expect(messages[5].text).toBe('Ask person3@example.com.');
  });

  test.each([
    ['Ash', null],
    ['Attic', false],
  ])('a wrong booking of %s counts only if no simulated result led to it', async (room, fixed) => {
    const { reroll } = await rooms([search('Sunday'), calls('book_room', { room })]);
    expect((await reroll()).rollout.fixed).toBe(fixed);
  });

  test('a rejected edit changes nothing, so the recordings still answer', async () => {
    const { reroll, asked } = await rooms(
      [calls('book_room', { room: 'Attic' }), calls('book_room', { room: 'GOLDEN' })],
      [written('There is no Attic.', 'rejected')],
    );
    expect((await reroll()).rollout).toMatchObject({ fixed: true, simulated: [7] });
    expect(asked()).toHaveLength(1);
  });

  test('is named and counted beforehand, with a real request to show', async () => {
    const { reroll } = await rooms([calls('book_room', { room: 'Oak' })]);
    const [{ proposal }, recorded] = [await reroll(), await reroll('recorded')];
    expect(proposal.models.join()).toContain('the log lacks: written by scripted');
    expect(proposal.contents.join()).toContain('other runs of the log');
    expect(proposal.estimate.requests).toBe(recorded.proposal.estimate.requests + 2);
    expect((await proposal.samples()).at(-1)!.request.messages[1].text).toContain('"agentPolicy"');
  });

  test('is never pooled, and its marks outlast an export', async () => {
    const { log, service, reroll } = await rooms([
      search('Sunday'),
      calls('book_room', { room: 'Oak' }),
    ]);
    await reroll();
    await reroll('recorded');
    expect(conclusionsOf(await listRollouts(service, [log]))).toHaveLength(2);

    const { runs } = await readLog(saveFile(await exportRollouts(service, log)));
    expect(runs.map(({ variant }) => variant).sort()).toEqual(['unchanged', 'unchanged-simulated']);
    const run = runs.find(({ variant }) => variant === 'unchanged-simulated')!;
    expect(new RunDocument(run).text.match(/## \d+ simulated.*/g)).toEqual([
      '## 7 simulated result of search_rooms',
    ]);
    const recordings = new Recordings(() => run);
    recordings.add(run);
    const state = new EnvironmentState(run);
    const found = callsOf(run).map((call) => !!recordings.resultFor(state.keysOf(call)));
    expect(found).toEqual([true, false, true]);
  });
});

test('the recorded environment states its risk, and names the call that stopped a rollout', async () => {
  const { rollout, notes } = await (await rooms([search('Sunday')])).reroll('recorded');
  expect(notes).toContain(
    '1 of its 3 runs made a lookup that no other did, most often search_rooms',
  );
  expect(describeEnding(rollout)).toContain('no result: search_rooms {"day":"Sunday"}');
});

test('like calls lead with the same values in the same places, and show each refusal once', () => {
  const trip = (from: string, to: string, result = 'Two trains.') =>
    tool('search_trains', { from, to }, result);
  const turns = [
    trip('Lyon', 'Nice'),
    trip('Metz', 'Pau'),
    trip('Pau', 'Metz'),
    trip('X1', 'Y', 'Error: no station X1'),
    trip('X2', 'Y', 'Error: no station X2'),
  ];
  const runs = [[], ...turns].map((turn, position) => makeRun([user('Hi.'), turn], {}, position));
  const index = new CallIndex((position) => runs[position]);
  runs.forEach((run) => index.add(run));
  const found = index.like(runs[0], {
    name: 'search_trains',
    arguments: { from: 'Pau', to: 'Metz' },
  });
  expect(found.map(({ run }) => run)).toEqual([4, 3, 2, 1]);
});
