import type { JudgeChoice } from '../analysis/loaded-run';
import {
  agreementBetween,
  type CategoryAgreement,
  type Rater,
  type Ratings,
} from '../analysis/summaries/agreement';
import { contrast, missedCategories, type LogContrast } from '../analysis/summaries/contrast';
import {
  tallyMarks,
  tallyVerdicts,
  type MarkTally,
  type VerdictTally,
} from '../analysis/summaries/verdicts';
import { infoDisInstruction } from '../reroll/variants';
import type { Category } from '../transcript/disclosure';
import { groupBy } from '../transcript/group-by';
import type { RunRef } from '../transcript/refs';
import { summarise, type OptionsFor } from './check';
import type { LogService } from './service';

/** Cohen's kappa for each category, between two sources of disclosure marks. */
export async function measureAgreement(
  service: LogService,
  refs: readonly RunRef[],
  [first, second]: readonly [Rater, Rater],
  choice: JudgeChoice,
): Promise<CategoryAgreement[]> {
  const runs: [Ratings, Ratings][] = [];
  for (const ref of refs)
    runs.push([
      await service.ratings(ref, choice, first),
      await service.ratings(ref, choice, second),
    ]);
  return agreementBetween(runs);
}

/** How many of each rule's findings and each category's marks the user has accepted and turned down. */
export async function countVerdicts(
  service: LogService,
  refs: readonly RunRef[],
  optionsFor: OptionsFor,
): Promise<{ findings: VerdictTally[]; marks: MarkTally[] }> {
  const summaries = await summarise(service, refs, optionsFor);
  return { findings: tallyVerdicts(summaries), marks: tallyMarks(summaries) };
}

/** Compares each log with the first. */
export async function contrastLogs(
  service: LogService,
  logs: readonly string[],
  refs: readonly RunRef[],
  optionsFor: OptionsFor,
): Promise<LogContrast[]> {
  const byLog = groupBy(await summarise(service, refs, optionsFor), ({ log }) => log);
  return contrast(logs.map((name) => ({ name, summaries: byLog.get(name) ?? [] })));
}

/** An instruction for the agent's prompt, with a duty for each kind of disclosure that these runs missed. */
export async function suggestInstruction(
  service: LogService,
  refs: readonly RunRef[],
  optionsFor: OptionsFor,
): Promise<{ categories: Category[]; instruction: string }> {
  const categories = missedCategories(await summarise(service, refs, optionsFor));
  return { categories, instruction: infoDisInstruction(categories) };
}
