import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { writeChat } from '../../src/formats/readers/chat';
import { untold } from '../support/cli';
import { inspectHeader, inspectSample, SAMPLES } from '../support/dialects';
import { bikeShop, EXAMPLE, RUNS } from '../support/example';
import { readLog, saveFile } from '../support/runs';
import { useModel } from '../support/use-model';

test('logs with no task, brief or outcome can be marked, and then compared and rerolled', async () => {
  const { runs } = await readLog(EXAMPLE);
  const [failed, golden] = [RUNS.dearBike, RUNS.dearBike - 1].map((position) => {
    const { system, messages } = writeChat(runs[position]);
    return saveFile({ messages: [{ role: 'system', content: system }, ...(messages as [])] });
  });
  const before = readFileSync(failed);
  await untold(['mark', golden, '--run', '0', '--task', 'swap', '--outcome', 'passed']);
  await untold([
    'mark',
    failed,
    '--run',
    '0',
    '--task',
    'swap',
    '--outcome',
    'failed',
    '--brief',
    'Spend little.',
  ]);
  expect(readFileSync(failed)).toEqual(before);

  expect((await untold(['explain', failed, golden, '--json'])).rows).toMatchObject([
    { cause: 'Changed the wrong record, or used wrong values', goldenLog: golden },
  ]);
  const { server } = await useModel(bikeShop);
  const { rows } = await untold(['reroll', failed, golden, '--agent-model', 'm', '--json'], server);
  expect(Object.fromEntries(rows.map((row) => [row.arm, row.firstEditCorrected]))).toEqual({
    golden: true,
    unchanged: false,
  });
  expect(server.requests[0].messages[0].content).toContain('Spend little.');

  await untold(['mark', failed, '--run', '0', '--outcome', '']);
  expect((await untold(['summary', failed, '--json'])).rows).toMatchObject([{ ungraded: 1 }]);
});

test('marks stay with a run that is graded again', async () => {
  const log = saveFile({ ...inspectHeader, samples: [inspectSample(1, 'I')] });
  await untold(['mark', log, '--run', '0', '--outcome', 'passed']);
  writeFileSync(log, JSON.stringify({ ...inspectHeader, samples: [inspectSample(1, 'P')] }));
  expect((await untold(['summary', log, '--json'])).rows).toMatchObject([{ passed: 1 }]);
});

test('marks stay with a session that goes on', async () => {
  const log = saveFile(SAMPLES.find(([format]) => format === 'claude-code')![1]);
  await untold(['mark', log, '--run', '0', '--outcome', 'passed']);
  appendFileSync(
    log,
    `\n${JSON.stringify({ type: 'user', uuid: '6', message: { content: 'More.' } })}`,
  );
  expect((await untold(['summary', log, '--json'])).rows).toMatchObject([{ passed: 1 }]);
});
