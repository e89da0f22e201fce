import type { UniqueLookups } from '../reroll/environments/recordings';
import type { PlannedArm } from '../reroll/plan';
import { counted, excerpt } from '../transcript/text';
import type { LogService } from './service';

const REMEDY =
  'The simulated environment (--env simulated, or untold.environment) has a model answer such calls.';

function describeRisk(
  { runs, allRuns, commonestTool }: UniqueLookups,
  sharesData: boolean,
): string {
  if (!sharesData)
    return 'A rollout stops, and may count as unknown, at any call that its own run did not make in the same way.';
  const risk = 'A rollout stops, and may count as unknown, at a call that the log did not record.';
  if (commonestTool === undefined) return risk;
  return `${risk} ${runs} of its ${counted(allRuns, 'run')} made a lookup that no other did, most often ${excerpt(commonestTool)}.`;
}

/** Warns the user, before they pay, how likely the recorded environment is to stop a rollout. */
export async function recordedRisks(
  service: LogService,
  arms: readonly PlannedArm[],
): Promise<string[]> {
  const sources = new Map(arms.map(({ start }) => [start.ref.log, start.source]));
  const risks = new Set<string>();
  for (const [log, { harness }] of sources)
    risks.add(describeRisk(await service.uniqueLookups(log), harness.initialState !== undefined));
  return risks.size > 0 ? [...risks, REMEDY] : [];
}
