import type { Budget } from '../models/budget';
import type { ChatModel } from '../models/chat-model';
import type { Brief } from '../reroll/brief';
import { rewriteUsage } from '../reroll/plan';
import { briefRequests } from '../reroll/sample-requests';
import { knownBrief, writeBrief, type StoredRun } from '../reroll/stored-briefs';
import type { RunRef } from '../transcript/refs';
import { counted } from '../transcript/text';
import { briefContents } from './contents';
import type { Proposal } from './proposal';
import type { LogService } from './service';
import { recordRuns } from './stored-results';

async function storedRun(service: LogService, ref: RunRef): Promise<StoredRun> {
  const [source, { keys }] = await Promise.all([service.run(ref), service.storageOf(ref)]);
  return { ref, source, runKey: keys.rollouts };
}

/** The brief that a run's simulated user would get now. Every run has one, and no model is asked. */
export async function findBrief(service: LogService, ref: RunRef): Promise<Brief> {
  return knownBrief(await storedRun(service, ref));
}

/** The proposal for having the judge write a run's brief. Undefined if no brief is needed. */
export async function proposeBrief(
  service: LogService,
  ref: RunRef,
  judge: string,
): Promise<Proposal | undefined> {
  const run = await storedRun(service, ref);
  const requests = await briefRequests(run, judge, await service.masking(ref.log));
  if (requests.length === 0) return undefined;
  return {
    work: counted(requests.length, 'brief'),
    estimate: rewriteUsage(requests),
    models: [`Judge: ${judge}.`],
    contents: await briefContents(service, ref),
    samples: () => Promise.resolve(requests),
  };
}

/** Has the judge write a brief if the run has none, and returns the run's brief. */
export async function deriveBrief(
  service: LogService,
  ref: RunRef,
  { judge, budget }: { judge: ChatModel; budget: Budget },
  signal: AbortSignal,
): Promise<Brief> {
  const [run, masking] = await Promise.all([storedRun(service, ref), service.masking(ref.log)]);
  budget.expect(rewriteUsage(await briefRequests(run, judge.name, masking)));
  await recordRuns(service, [ref.log]);
  await writeBrief(run, { model: budget.metered(judge), masking }, signal);
  return knownBrief(run);
}
