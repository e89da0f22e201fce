import { onTestFinished } from 'vitest';
import {
  Budget,
  createLogService,
  DEFAULT_CAPS,
  findRerollPoint,
  openWithResults,
  planExperiment,
  planReroll,
  planScans,
  runExperiment,
  runRollouts,
  runScans,
} from '../../src/api';
import type { LogService } from '../../src/api/service';
import type { ChatModel } from '../../src/models/chat-model';
import type { RunRef } from '../../src/transcript/refs';
import { never } from './use-model';

// The paid work that a front end does, without starting a process.

export const JUDGED = { judgeChoice: { kind: 'judge' } } as const;

export const WORK = { concurrency: 2, signal: never };
export const QUIET = { onRollout() {}, confirmWarnings() {}, onNote() {}, onFailure() {} };

export function settingsFor(model: ChatModel) {
  return {
    modelFor: () => model,
    judge: undefined,
    environment: { kind: 'recorded', bridgeScript: '' } as const,
    caps: { ...DEFAULT_CAPS, steps: 6 },
    budget: new Budget({}),
  };
}

/** Opens a log as a new process would. */
export async function open(log: string) {
  const service = createLogService('dist/worker.js');
  await openWithResults(service, log, undefined);
  onTestFinished(async () => {
    await service.close(log);
    await service.stopWorkers();
  });
  return service;
}

export async function review(service: LogService, ref: RunRef, judge: ChatModel) {
  const plan = await planScans(service, [ref], ['review'], judge.name);
  await runScans(service, plan, judge, new Budget({}), WORK, () => {});
}

/** Plays the unchanged arm from message 4. */
export async function reroll(
  service: LogService,
  ref: RunRef,
  model: ChatModel,
  samples = 1,
  mistake?: string,
) {
  const point = await findRerollPoint(service, ref, { ...JUDGED, at: 4, mistake });
  const settings = { ...settingsFor(model), judge: model };
  const plan = await planReroll(service, [point], [{ arm: 'unchanged' }], settings);
  return runRollouts(plan, samples, WORK, QUIET);
}

/** Gives the path of the baseline's log. */
export async function experiment(
  service: LogService,
  log: string,
  model: ChatModel,
  trials: number,
) {
  const plan = await planExperiment(
    service,
    { log, variants: ['baseline'], ...JUDGED },
    settingsFor(model),
  );
  const [path] = await runExperiment(service, plan, trials, WORK, QUIET);
  return path;
}
