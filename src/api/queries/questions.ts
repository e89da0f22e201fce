import { answersOf, type RunAnswer } from '../../analysis/answers';
import { activeChecks, type SavedCheck } from '../../analysis/check-config';
import type { JudgeChoice } from '../../analysis/loaded-run';
import { questionScanner } from '../../scanners/question/question';
import type { RunRef } from '../../transcript/refs';
import type { OpenLogs } from '../workers/open-logs';

export interface StoredAnswer {
  answer: RunAnswer | undefined;
  /** Why there is none, if an attempt to get one failed. */
  skipped: string | undefined;
  /** Stored results that could not be read. */
  problems: string[];
}

export function savedChecks({ logSet }: OpenLogs, path: string): SavedCheck[] {
  return activeChecks(logSet.log(path).config.checks);
}

export function answerTo(
  { logSet }: OpenLogs,
  ref: RunRef,
  question: string,
  choice: JudgeChoice,
): StoredAnswer {
  const loaded = logSet.load(ref, choice);
  const answer = answersOf(loaded).find((each) => each.question === question);
  const skipped = answer ? undefined : loaded.whySkipped(questionScanner(question));
  return { answer, skipped, problems: [...loaded.problems] };
}
