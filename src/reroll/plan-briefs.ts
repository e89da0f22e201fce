import type { SampleRequest } from '../models/chat-model';
import { concurrently, type WorkOptions } from '../models/concurrently';
import { isLocalFault } from '../models/model-error';
import { groupBy } from '../transcript/group-by';
import { refKey } from '../transcript/refs';
import type { Brief } from './brief';
import { briefRequests } from './sample-requests';
import { withBrief, type PreparedArm } from './sampling';
import type { ScoringJudge } from './scoring';
import { knownBrief, needsBrief, writeBrief, type StoredRun } from './stored-briefs';

interface Arm {
  start: StoredRun;
  context: { judge?: ScoringJudge | undefined };
}

/** Each run whose brief a judge has yet to write, with that judge. */
function awaitingBriefs(arms: readonly Arm[]): { run: StoredRun; judge: ScoringJudge }[] {
  const byRun = groupBy(arms, ({ start }) => refKey(start.ref));
  return [...byRun.values()].flatMap(([{ start, context }]) => {
    const { judge } = context;
    return judge && needsBrief(start, judge.model.name) ? { run: start, judge } : [];
  });
}

export async function pendingBriefs(arms: readonly Arm[]): Promise<SampleRequest[]> {
  const requests: SampleRequest[] = [];
  for (const { run, judge } of awaitingBriefs(arms))
    requests.push(...(await briefRequests(run, judge.model.name, judge.masking)));
  return requests;
}

const BRIEF_NOTES: Partial<Record<Brief['source'], string>> = {
  judge: "The simulated user follows a brief that the judge wrote from the user's messages.",
  messages:
    "The log has no brief, so the simulated user goes by the user's logged messages. A judge model would write it a better one.",
};

/** Says where the simulated user's brief comes from, if neither the log nor the user gave one. */
export function describeBrief({ start, context: { judge } }: Arm): string | undefined {
  if (judge && needsBrief(start, judge.model.name))
    return "The log has no brief for the simulated user, so the judge writes one from the user's messages.";
  return BRIEF_NOTES[knownBrief(start).source];
}

/**
 * Has the judge write the missing briefs. If it fails for a run, the user's messages are used
 * instead.
 */
export async function writeBriefs(
  arms: readonly PreparedArm[],
  options: WorkOptions,
  onNote: (note: string) => void,
): Promise<PreparedArm[]> {
  await concurrently(awaitingBriefs(arms), options, async ({ run, judge }, signal) => {
    let reason = 'Its answer could not be used. Try another judge, or write the brief yourself.';
    try {
      await writeBrief(run, judge, signal);
    } catch (error) {
      if (!isLocalFault(error)) throw error;
      reason = error.message;
    }
    if (knownBrief(run).source === 'judge') return;
    onNote(
      `The judge wrote no brief for run ${run.ref.run}, so the simulated user goes by the user's logged messages. ${reason}`,
    );
  });
  return arms.map((arm) => withBrief(arm, knownBrief(arm.start)));
}
