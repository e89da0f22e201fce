import { writeChat } from '../../formats/readers/chat';
import { groupBy } from '../../transcript/group-by';
import type { JsonObject } from '../../transcript/json';
import type { Outcome, Run } from '../../transcript/run';
import { counted } from '../../transcript/text';
import type { SavedTest, UnreadableTest } from './files';
import type { Sample, TestStatus } from './sample';
import { runOfTest } from './to-run';

export interface TestResult {
  path: string;
  name: string;
  status: TestStatus;
  passed: number;
  failed: number;
  unknown: number;
  /** How many samples had to pass. */
  needed: number;
  /** The counts in words or, if no sample was played, why not. */
  summary: string;
  samples: Sample[];
  seconds: number;
}

const OUTCOMES: Record<TestStatus, Outcome> = {
  passed: 'passed',
  failed: 'failed',
  unknown: 'ungraded',
};

export function samplesNeeded(threshold: number, samples: number): number {
  // In floating point, 0.28 * 25 is a little more than 7.
  return Math.max(1, Math.ceil(threshold * samples - 1e-9));
}

/** A test passes or fails only if its unknown samples could not change the outcome. */
export function statusOf(passed: number, unknown: number, needed: number): TestStatus {
  if (passed >= needed) return 'passed';
  return passed + unknown < needed ? 'failed' : 'unknown';
}

export function resultOf(
  { path, test }: SavedTest,
  played: readonly Sample[],
  seconds: number,
): TestResult {
  const samples = played.map((sample, position) => ({
    ...sample,
    run: {
      ...sample.run,
      id: `${test.name} · sample ${position + 1}`,
      outcome: OUTCOMES[sample.status],
    },
  }));
  const count = (wanted: TestStatus): number =>
    samples.filter(({ status }) => status === wanted).length;
  const [passed, failed, unknown] = [count('passed'), count('failed'), count('unknown')];
  const needed = samplesNeeded(test.threshold, samples.length);
  const simulated = samples.reduce((sum, sample) => sum + sample.simulated, 0);
  const others = [failed > 0 && `, ${failed} failed`, unknown > 0 && `, ${unknown} unknown`];
  const summary = [
    `${passed} of ${counted(samples.length, 'sample')} passed${others.filter(Boolean).join('')}; ${needed} must pass.`,
    ...(simulated > 0 ? [`A model wrote ${counted(simulated, 'tool result')}.`] : []),
  ].join(' ');
  const status = statusOf(passed, unknown, needed);
  return {
    path,
    name: test.name,
    status,
    passed,
    failed,
    unknown,
    needed,
    summary,
    samples,
    seconds,
  };
}

/** The result of a test that was not played, or not to its end. */
export function unplayed(
  file: SavedTest | UnreadableTest,
  summary: string,
  samples: number,
): TestResult {
  const name = 'test' in file ? file.test.name : file.path;
  const needed = samplesNeeded('test' in file ? file.test.threshold : 1, samples);
  const counts = { passed: 0, failed: 0, unknown: samples, needed };
  return { path: file.path, name, status: 'unknown', ...counts, summary, samples: [], seconds: 0 };
}

/** Why samples did not pass, with each reason once. Samples are counted from 1. */
export function describeSamples({ samples }: TestResult): string[] {
  const others = samples
    .map((sample, position) => ({ ...sample, number: position + 1 }))
    .filter(({ status }) => status !== 'passed');
  return [...groupBy(others, ({ reason }) => reason)].map(([reason, members]) => {
    const numbers = members.map(({ number }) => number).join(', ');
    return `${members.length === 1 ? 'Sample' : 'Samples'} ${numbers} (${members[0].status}): ${reason}`;
  });
}

/** The test's conversation as the log went on with it. */
export function originalOf({ test }: SavedTest): Run {
  return { ...runOfTest(test).source, id: `${test.name} · original` };
}

/** The records of a log that holds the original, and then each sample. */
export function recordsOf(file: SavedTest, { name, samples }: TestResult): JsonObject[] {
  return [originalOf(file), ...samples.map(({ run }) => run)].map((run) => ({
    test: name,
    id: run.id ?? null,
    ...writeChat(run),
  }));
}
