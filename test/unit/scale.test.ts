import { mkdirSync, mkdtempSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { logsIn } from '../../src/analysis/find-logs';
import { createLogService } from '../../src/api';
import { findOtlpLists, parseRest } from '../../src/formats/bytes/otlp-lists';
import { SourceFile } from '../../src/formats/bytes/source-file';
import { LogFile } from '../../src/formats/log-file';

const newFolder = () => mkdtempSync(join(tmpdir(), 'scale-'));

function write(content: string | Buffer, name = 'log.json', folder = newFolder()) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

function span(trace: number, text = `Question ${trace}`) {
  const values = {
    'gen_ai.request.model': 'model',
    'gen_ai.input.messages': JSON.stringify([{ role: 'user', content: text }]),
  };
  const attributes = Object.entries(values).map(([key, stringValue]) => ({
    key,
    value: { stringValue },
  }));
  return { traceId: `t${trace}`, spanId: `s${trace}`, attributes };
}

const otlp = (spans: unknown[]) => ({ resourceSpans: [{ resource: {}, scopeSpans: [{ spans }] }] });

const openings = (log: LogFile) =>
  Array.from({ length: log.runCount }, (_, run) => log.run(run).messages[0].text.slice(0, 10));

describe('an OTLP export', () => {
  test('is split into its spans and the rest, whatever they hold', () => {
    const folder = newFolder();
    const lists = fc.array(fc.array(fc.jsonValue({ maxDepth: 2 }), { maxLength: 3 }));
    fc.assert(
      fc.property(lists, fc.constantFrom(0, 2), (scopes, indent) => {
        const document = (of: unknown[][]) => ({ scopeSpans: of.map((spans) => ({ spans })) });
        const text = JSON.stringify(document(scopes), undefined, indent);
        const file = SourceFile.open(write(text, 'log.json', folder));
        const found = findOtlpLists(file, { start: 0, end: file.size });
        const items = found.items.map((item) => JSON.parse(file.read(item).toString()));
        expect(JSON.stringify(items)).toBe(JSON.stringify(scopes.flat()));
        expect(parseRest(file, found)).toEqual(document(scopes.map(() => [])));
        file.close();
      }),
      { numRuns: 50 },
    );
  });

  test('is read span by span, so a damaged one in a large document costs only itself', async () => {
    const spans = [0, 1, 2, 3, 4].map((trace) => span(trace, `Question ${trace}`.padEnd(1e6, '.')));
    const log = await LogFile.open(write(JSON.stringify(otlp(spans)).replace('"t1"', 't1')));
    expect(openings(log)).toEqual(['Question 0', 'Question 2', 'Question 3', 'Question 4']);
    expect(log.damage()).toHaveLength(1);
  });

  test('keeps the spans before the place where it is cut off', async () => {
    const log = await LogFile.open(write(JSON.stringify(otlp([span(0), span(1)])).slice(0, -30)));
    expect(openings(log)).toEqual(['Question 0']);
    expect(log.damage()).not.toEqual([]);
  });

  test("opens from another thread's index", async () => {
    const path = write([0, 1].map((trace) => JSON.stringify(otlp([span(trace)]))).join('\n'));
    const { index } = await LogFile.open(path);
    expect(index.traces?.runs).toHaveLength(2);
    const log = await LogFile.open(path, {}, structuredClone(index));
    expect(openings(log)).toEqual(['Question 0', 'Question 1']);
  });
});

describe('a folder', () => {
  const trial = (reward: number, content: string) =>
    JSON.stringify([{ task_id: 1, reward, info: {}, traj: [{ role: 'user', content }] }]);

  test.runIf(process.platform === 'linux')('of many logs keeps few files open', async () => {
    const folder = newFolder();
    const before = readdirSync('/proc/self/fd').length;
    const logs = [];
    for (let trace = 0; trace < 150; trace++) {
      const text = JSON.stringify(trace % 3 ? { data: [{ spans: [span(trace)] }] } : [span(trace)]);
      logs.push(await LogFile.open(write(trace % 2 ? gzipSync(text) : text, `${trace}`, folder)));
    }
    expect(readdirSync('/proc/self/fd').length - before).toBeLessThan(50);
    for (const [trace, log] of logs.entries()) {
      expect(log.run(0).messages[0].text).toBe(`Question ${trace}`);
      log.close();
    }
  });

  test('notices a log that was rewritten while it was not open', async () => {
    const path = write(trial(1, 'Before'));
    const log = await LogFile.open(path);
    for (let other = 0; other < 40; other++) await LogFile.open(path);
    writeFileSync(path, trial(1, 'Now'));
    expect(log.isRewritten()).toBe(true);
  });

  test("gives a failed run golden runs of its own task, among many of that task's id", async () => {
    const folder = newFolder();
    const service = createLogService('');
    const add = async (name: string, text: string) => {
      await service.open(write(text, name, folder), undefined);
      return join(folder, name);
    };
    const failed = { log: await add('failed', trial(0, 'Renew my loan')), run: 0 };
    for (let copy = 0; copy < 15; copy++) await add(`other${copy}`, trial(1, 'Book a court'));
    expect(await service.goldens(failed)).toEqual([]);
    for (let copy = 0; copy < 15; copy++) await add(`same${copy}`, trial(1, 'Renew my loan'));
    expect(await service.goldens(failed)).toHaveLength(12);
  });

  test('is listed despite a link to itself and a link to nothing', () => {
    const folder = newFolder();
    mkdirSync(join(folder, 'inner'));
    const log = write('[]', 'log.json', join(folder, 'inner'));
    symlinkSync('loop', join(folder, 'loop'));
    symlinkSync('nothing', join(folder, 'gone.json'));
    expect(logsIn(folder)).toEqual([join(folder, 'gone.json'), log]);
  });
});
