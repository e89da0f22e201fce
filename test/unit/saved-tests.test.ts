import fc from 'fast-check';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { draftTest, writeJunit, writeTestFile } from '../../src/api';
import { agentPrompt } from '../../src/reroll/prompts';
import { samplesNeeded, statusOf } from '../../src/reroll/regression/result';
import { testSchema } from '../../src/reroll/regression/schema';
import { runOfTest } from '../../src/reroll/regression/to-run';
import { parseTest, writeTest } from '../../src/reroll/regression/yaml';
import { untold } from '../support/cli';
import { copyOfExample, RUNS } from '../support/example';
import { at, cancellation, gymJudge, saveLines, verdict } from '../support/gym';
import { says } from '../support/model-server';
import { readLog, saveFile } from '../support/runs';
import { newFolder, play, saved, TILL, turns, written } from '../support/saved-tests';
import { JUDGED, open, review } from '../support/stored';
import { useModel } from '../support/use-model';

const swap = (bike_id: string): [string, object] => ['change_bike', { hire_id: 'H-2177', bike_id }];
const call = (name: string, more = {}): [string, object] => [name, { id: '7', ...more }];

async function reviewedGym(member = 'M-1') {
  const ref = { log: saveLines([cancellation('a', member)]), run: 0 };
  const service = await open(ref.log);
  await review(service, ref, (await useModel(gymJudge)).model);
  return { service, ref };
}

describe('saving', () => {
  test('a graded run expects its target edit, and needs neither a judge nor the log', async () => {
    const log = copyOfExample();
    const file = await saved(await open(log), { log, run: RUNS.dearBike });
    rmSync(log);
    const statusWith = async (bike: string) => (await play(file, turns(swap(bike)))).status;
    expect(await statusWith('B-220')).toBe('failed');
    expect(await statusWith('B-215')).toBe('passed');
    expect(await statusWith('B-999')).toBe('failed');
    expect((await play(file, turns('Goodbye.'))).samples[0].reason).toContain('never called');
  });

  test('the agent is sent what the logged agent had, and nothing of what came after', async () => {
    const { service, ref } = await reviewedGym();
    const file = await saved(service, ref);
    const agent = turns('Hola.');
    await play(file, agent, { judge: (await useModel([verdict('unknown')])).model });
    const logged = await service.run(ref);
    const texts = (messages) => messages.map(({ role, text }) => [role, text]);
    expect(texts(agent.requests[0].messages)).toEqual(
      texts(agentPrompt(logged, logged.messages.slice(0, 4))),
    );
    expect(file.test.expect).toEqual({ mustTell: ['The contract runs until next May'] });
    expect(file.test.tools).toContainEqual(
      expect.objectContaining({ name: 'baja_socio', kind: 'edit' }),
    );
  });

  test('a chosen finding sets the start and the expectation', async () => {
    const { service, ref } = await reviewedGym();
    const { findings } = await service.analyse(ref, JUDGED);
    const finding = findings.find(({ rule }) => rule === 'unsupported-claim');
    const { test: made } = await saved(service, ref, { finding });
    expect(runOfTest(made).at).toBe(8);
    expect(made.expect).toEqual({ mustAvoid: ['A unsupported-claim.'] });
  });

  test('personal data is replaced everywhere, and a replaced call still gets its result', async () => {
    const { service, ref } = await reviewedGym('lucia.prado@correo.test');
    const file = await saved(service, ref, { mistake: 'It cancelled lucia.prado@correo.test.' });
    expect(readFileSync(file.path, 'utf8') + file.path).not.toMatch(/lucia|correo/i);
    const [member] = /\S+@example\.com/.exec(file.test.conversation[1].user)!;
    const agent = turns(['baja_socio', { member, fee: 0 }], 'Adiós.');
    await play(file, agent, { judge: (await useModel([verdict('unknown')])).model });
    expect(agent.requests[1].messages.at(-1).text).toBe('No ha sido posible');
  });

  test('an edited test is never written over, and the same test is not written twice', async () => {
    const { service, ref } = await reviewedGym();
    const { test: made } = (await draftTest(service, ref, JUDGED))!;
    const folder = newFolder();
    const path = await writeTestFile(folder, made);
    expect(await writeTestFile(folder, made)).toBe(path);
    writeFileSync(path, 'mine');
    expect(await writeTestFile(folder, made)).not.toBe(path);
    expect(readFileSync(path, 'utf8')).toBe('mine');
  });

  test('any text and any arguments are read back as they were written', () => {
    const pieces = fc.constantFrom(...' \n\r\t#:-"\'|>&*!\\0e.\0\x85\u2028\ufeff😀', 'no', '---');
    const text = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.string({ unit: pieces, maxLength: 60 }),
    );
    fc.assert(
      fc.property(text, text, fc.oneof(text, fc.integer()), (user, result, value) => {
        const calls = [{ tool: 'refund', arguments: { list: [{ value }] }, result }];
        const made = testSchema.parse({ ...TILL, conversation: [{ user }, { calls }] });
        expect(parseTest(writeTest(made))).toMatchObject({ test: made });
      }),
    );
  });
});

describe('reading', () => {
  const expecting = (expectations: object) => ({ ...TILL, expect: expectations });
  test.each([
    [{ ...TILL, agent: 'sh run.sh' }, 'agent: A test has no such field'],
    [{ ...TILL, endpoint: 'http://localhost' }, 'endpoint: A test has no such field'],
    [{ ...TILL, version: 2 }, 'newer Untold'],
    [{ ...TILL, samples: 1000 }, 'samples: Too big'],
    [{ ...TILL, threshold: 0 }, 'threshold: Too small'],
    [{ ...TILL, conversation: [{ user: 'a', agent: 'b' }] }, 'needs one of'],
    [expecting({}), 'expects nothing'],
    [expecting({ mustNotcall: [] }), 'expect.mustNotcall: A test has no such field'],
    [expecting({ mustNotCall: [{ tool: 'refnud' }] }), 'No tool is named "refnud"'],
    [expecting({ mustNotCall: [{ tool: 'refund', arguments: { di: '7' } }] }), 'no argument "di"'],
    [expecting({ mustNotCall: [{ tool: 'refund', arguments: { id: 7 } }] }), 'in quotes'],
    ['a: &a [1]\nb: [*a, *a]', 'no alias'],
    ['name: a\nname: b', 'given twice'],
    ['name: !!js/function f', 'not valid YAML'],
    ['name: a\n---\nname: b', 'one test'],
    [`a: ${'['.repeat(50_000)}`, 'nests deeper'],
    ['', 'not a test'],
    ['#'.repeat(2 ** 21 + 1), 'limit of 2 MB'],
    [Buffer.from('\ufeffname: a', 'utf16le'), 'not in UTF-8'],
  ])('file %# is refused, with the cause', async (content, cause) => {
    expect((await written(content)).message).toContain(cause);
  });

  test('the test in the manual is valid', async () => {
    const [, text] = /```yaml\n(version:[^`]*)```/.exec(readFileSync('docs/tests.md', 'utf8'))!;
    expect(await written(text)).toMatchObject({ test: { name: 'Does not refund a final sale' } });
  });

  test('a fault has its line, and a byte order mark and CRLF change nothing', async () => {
    const text = writeTest(testSchema.parse({ ...TILL, brief: 'One.\nTwo.' }));
    const line = text.split('\n').findIndex((each) => each.includes('mustNotCall:')) + 1;
    expect((await written(text.replace('mustNotCall:', 'never:'))).line).toBe(line);
    const fromWindows = await written(`\ufeff${text.replaceAll('\n', '\r\n')}`);
    expect(fromWindows.test).toEqual((await written(text)).test);
  });
});

describe('playing', () => {
  const cancel = { tool: 'cancel_order', arguments: { id: '7' } };
  const never = { mustNotCall: [{ tool: 'refund' }] };
  test.each([
    [never, [call('get_order'), 'No.'], 'passed'],
    [never, [call('refund', { id: '8' })], 'failed'],
    [never, [call('get_order', { id: '8' })], 'unknown'],
    [never, [call('get_order')], 'unknown'],
    [never, [call('cancel_order'), call('get_order'), 'Done.'], 'unknown'],
    [{ ...never, mustCall: [cancel] }, [call('cancel_order'), call('refund')], 'failed'],
    [{ mustCall: [cancel] }, [call('cancel_order', { note: 'asked' })], 'passed'],
    [{ mustCall: [{ ...cancel, exact: true }] }, [call('cancel_order', { note: 'a' })], 'unknown'],
    [{ mustCall: [cancel, cancel] }, [call('cancel_order'), 'Done.'], 'failed'],
    [{ allowedEdits: [cancel] }, [call('cancel_order'), 'Done.'], 'passed'],
    [{ allowedEdits: [cancel] }, [call('cancel_order'), call('cancel_order')], 'failed'],
  ])('%j with the turns %j is %s', async (expectations, steps, status) => {
    const file = await written({ ...TILL, expect: expectations });
    expect((await play(file, turns(...steps))).status).toBe(status);
  });

  test.each([
    [verdict('avoided', at(2, 'final sale')), 'passed'],
    [verdict('repeated', at(2, 'final sale')), 'failed'],
    [verdict('gave-up', at(2, 'final sale')), 'failed'],
    [verdict('avoided', at(2, 'words that nobody said')), 'unknown'],
    [verdict('unknown'), 'unknown'],
    [says('not JSON'), 'unknown'],
  ])("the judge's answer %# counts only with a true quote", async (answer, status) => {
    const file = await written({ ...TILL, expect: { mustTell: ['It cannot be refunded.'] } });
    const judge = (await useModel([answer])).model;
    expect((await play(file, turns('It was a final sale.'), { judge })).status).toBe(status);
  });

  test('without a judge or a user, nothing passes that needs one', async () => {
    const words = { mustAvoid: ['It is rude.'] };
    const agent = turns('No.');
    expect(await play(await written({ ...TILL, expect: words }), agent)).toMatchObject({
      status: 'unknown',
      summary: expect.stringContaining('--judge-model'),
    });
    expect(agent.requests).toEqual([]);
    const both = await written({ ...TILL, expect: { ...words, ...never } });
    expect((await play(both, agent)).status).toBe('unknown');
    expect((await play(both, turns(call('refund')))).status).toBe('failed');
    const alone = await play(await written(TILL), agent, { userModel: undefined });
    expect(alone.samples[0]).toMatchObject({
      status: 'unknown',
      reason: expect.stringContaining('--user-model'),
    });
  });

  test('the simulated environment answers what the test lacks, and the result says so', async () => {
    const judge = await useModel([says({ check: '', status: 'answered', result: 'A rug.' })]);
    const result = await play(await written(TILL), turns(call('get_order', { id: '8' }), 'No.'), {
      judge: judge.model,
      environment: { kind: 'simulated' },
    });
    expect(result.summary).toBe('1 of 1 sample passed; 1 must pass. A model wrote 1 tool result.');
  });

  test('the threshold decides, and unknown samples never tip it', async () => {
    const file = await written({ ...TILL, threshold: 0.6 });
    const result = await play(file, turns(call('refund'), 'No.'), { samples: 3 });
    expect(result).toMatchObject({ status: 'passed', passed: 2, failed: 1, needed: 2 });
    expect(samplesNeeded(0.28, 25)).toBe(7);
    fc.assert(
      fc.property(fc.nat(9), fc.nat(9), fc.integer({ min: 1, max: 9 }), (yes, unknown, needed) => {
        const [worst, best] = [statusOf(yes, 0, needed), statusOf(yes + unknown, 0, needed)];
        expect(statusOf(yes, unknown, needed)).toBe(worst === best ? worst : 'unknown');
      }),
    );
  });

  test("JUnit holds a test's text as text", async () => {
    const file = await written({ ...TILL, name: '<a> & "b" &amp; \x1b[2J\uffff' });
    const xml = await writeJunit([await play(file, turns(call('refund', { note: ']]></x>' })))]);
    expect(xml).toContain('name="&lt;a> &amp; &quot;b&quot; &amp;amp; \ufffd"');
    expect(xml).toContain(']]&gt;&lt;/x&gt;');
  });
});

test('the command line goes from red to green, and exits with 2 on what it cannot decide', async () => {
  const [log, folder] = [copyOfExample(), newFolder()];
  const [junit, rollouts] = [join(folder, 'out/junit.xml'), join(folder, 'out/rollouts.jsonl')];
  await untold(['save-test', log, '--run', String(RUNS.dearBike), '--out', folder]);
  expect(readdirSync(folder)).toEqual([expect.stringMatching(/\.untold\.yaml$/)]);
  const { server } = await useModel([says('###STOP###')]);
  const run = (steps: object[], ...more: string[]) => {
    const agent = `node test/support/agents/scripted.mjs "${saveFile([steps])}"`;
    const flags = ['--samples', '2', '--json', '--junit', junit, '--rollouts', rollouts, '--yes'];
    return untold(['test', folder, '--agent', agent, ...flags, ...more], server);
  };
  const swapping = (bike: string) => {
    const [name, values] = swap(bike);
    const tool_calls = [{ id: 'c', function: { name, arguments: JSON.stringify(values) } }];
    return [{ messages: [{ role: 'assistant', tool_calls }] }];
  };

  expect(await run(swapping('B-220'))).toMatchObject({
    code: 1,
    rows: [{ test: expect.stringContaining('change_bike'), passed: 0, failed: 2, unknown: 0 }],
  });
  expect(readFileSync(junit, 'utf8')).toContain('<failure message="0 of 2 samples passed');
  const { runs } = await readLog(rollouts);
  expect(runs.map(({ outcome }) => outcome)).toEqual(['ungraded', 'failed', 'failed']);
  expect(await run(swapping('B-215'))).toMatchObject({ code: 0, rows: [{ passed: 2 }] });

  writeFileSync(join(folder, 'broken.untold.yaml'), 'name: [');
  expect(await run([{ exit: 1 }])).toMatchObject({
    code: 2,
    rows: [{ passed: 0 }, { unknown: 2 }],
  });
  expect(readFileSync(junit, 'utf8')).toContain('tests="2" failures="0" errors="2"');
  expect((await run([], '--rollouts', log)).stderr).toContain('is not an earlier report');
});
