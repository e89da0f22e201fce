import { judgeProbe, secondJudgeProbe, unquotedJudgeProbe } from './judge-probe';
import { reviewScanner } from './review/review';

/** The scanners that need a model. Threads name them by these keys. */
export const JUDGE_SCANNERS = {
  review: reviewScanner,
  probe: judgeProbe,
  secondProbe: secondJudgeProbe,
  unquotedProbe: unquotedJudgeProbe,
};

export type ScannerName = keyof typeof JUDGE_SCANNERS;
