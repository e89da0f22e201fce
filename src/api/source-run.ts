import type { JudgeChoice } from '../analysis/loaded-run';
import { withReviewedTools } from '../scanners/review/reviewed-calls';
import type { RunRef } from '../transcript/refs';
import type { Run } from '../transcript/run';
import type { LogService } from './service';

/** The run that rollouts continue, with the tool kinds and failed calls that its review found. */
export async function sourceRun(
  service: LogService,
  ref: RunRef,
  judgeChoice: JudgeChoice,
): Promise<Run> {
  return withReviewedTools(await service.reviewedRun(ref, judgeChoice));
}
