import { judgeProbe, secondJudgeProbe, unquotedJudgeProbe } from './judge-probe';
import { questionScanner } from './question/question';
import { reviewScanner } from './review/review';
import type { Scanner } from './scanner';

/** The scanners that need a model. Messages between threads refer to them by these keys. */
export const JUDGE_SCANNERS = {
  review: reviewScanner,
  probe: judgeProbe,
  secondProbe: secondJudgeProbe,
  unquotedProbe: unquotedJudgeProbe,
};

export type ScannerName = keyof typeof JUDGE_SCANNERS;

/** A scanner, in a form that can cross between threads. */
export type ScannerChoice = ScannerName | { question: string };

export function scannerFor(choice: ScannerChoice): Scanner {
  return typeof choice === 'string' ? JUDGE_SCANNERS[choice] : questionScanner(choice.question);
}
