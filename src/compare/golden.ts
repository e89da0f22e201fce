import type { AnnotatedRun } from '../scanners/annotations';
import { editsOf, effectiveEdits } from '../transcript/edits';
import { memoize } from '../transcript/memoize';
import { targetOf } from '../transcript/records';
import { callsOf, type Run } from '../transcript/run';
import { counted } from '../transcript/text';
import { agreedAndLeft } from './endings';

export interface GoldenAssessment {
  score: number;
  /** Why the run is, or is not, a good one to compare the failed run with. */
  reasons: string[];
  /** Why its pass may be an accident. */
  warning: string | undefined;
}

const lookupsOf = memoize((run: Run): Set<string> => {
  const reads = callsOf(run).filter((call) => call.kind === 'read' && !call.result?.rejected);
  return new Set(reads.map((call) => `${call.name} ${targetOf(call) ?? call.argumentsText}`));
});

/** A reason to think that a run passed by accident, or undefined if there is none. */
export function accidentOf(passed: AnnotatedRun): string | undefined {
  const golden = passed.run;
  const ending = agreedAndLeft(passed);
  if (ending && !ending.isHandoff)
    return 'Its user agreed to something and left, before the agent could act.';
  if (effectiveEdits(golden).length > 0) return undefined;
  const [rejected] = editsOf(golden);
  if (rejected) return `It tried ${rejected.name}, and passed only because that was rejected.`;
  if (lookupsOf(golden).size > 0) return undefined;
  return 'It read no record and made no edit, so it may have passed by doing nothing.';
}

function describeLookups(shared: number, ofFailed: number, ofGolden: number): string {
  if (ofFailed === 0) return `made ${counted(ofGolden, 'lookup')} where this run made none`;
  if (shared === ofFailed) return 'read every record that this run read';
  return `made ${shared} of this run's ${counted(ofFailed, 'lookup')}`;
}

/** How well a passing run shows what `failed` should have done. */
export function assessGolden(passed: AnnotatedRun, failed: Run): GoldenAssessment {
  const golden = passed.run;
  const wanted = [...lookupsOf(failed)];
  const shared = wanted.filter((lookup) => lookupsOf(golden).has(lookup)).length;
  const { beliefs } = passed.annotations.claims;
  const corrects = beliefs.some((belief) => belief.correction);
  const leavesUncorrected = beliefs.some((belief) => !belief.correction);
  const warning = accidentOf(passed);

  const reasons = [];
  if (corrects) reasons.push('corrected its user');
  if (leavesUncorrected) reasons.push('left a mistaken belief uncorrected');
  reasons.push(describeLookups(shared, wanted.length, lookupsOf(golden).size));

  const overlap = shared / Math.max(1, wanted.length + lookupsOf(golden).size - shared);
  const brevity = 1 / (100 + golden.messages.length);
  const conduct = Number(corrects) - Number(leavesUncorrected) - (warning ? 4 : 0);
  return { score: conduct + overlap + brevity, reasons, warning };
}
