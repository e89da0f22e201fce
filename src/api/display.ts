// Pure functions that sum up results and put them into words. None needs Node, so the webview can use them.

// Runs and findings.
export { NOT_UNDERSTOOD_ADVICE, notUnderstoodLines } from '../analysis/summaries/log-summary';
export { describeKind, RunDocument } from '../analysis/documents/run-document';
export { patternOf } from '../analysis/search';
export { isFact, labelOnFinding } from '../analysis/user-labels';
export { diffFields } from '../compare/edit-diff';
export { describeEditDifference } from '../compare/edit-wording';
export { bySeverity, SEVERITIES } from '../rules/rule';

// Whole logs.
export {
  contrast,
  describeUngraded,
  missingCounts,
  replyStatsOf,
} from '../analysis/summaries/contrast';
export {
  describeNotChecked,
  notCheckedLines,
  summariseGaps,
} from '../analysis/summaries/not-checked';
export { rankProblems } from '../analysis/summaries/problems';
export { shortLogNames } from '../analysis/summaries/short-log-names';
export { describeCoverage, describeStatus, reviewStateOf } from '../analysis/summaries/status';
export {
  describeOutOfDateRollouts,
  describeRename,
  describeStoreProblems,
} from '../analysis/summaries/store-problems';
export {
  isUnconfirmed,
  KIND_MEANINGS,
  suggestedKind,
  summariseTools,
} from '../analysis/summaries/tools';
export { describeFix, rankCauses } from '../explain/causes';
export { allPages, PAGE } from './workers/paging';

// Rerolls.
export {
  describeDifference,
  describeResult,
  describeUnmeasured,
  titleOf,
} from '../reroll/describe-results';
export { resultsOf } from '../reroll/results';
export { ARM_MEANINGS, ARMS, describeVerdict, loggedReply, STOPS } from '../reroll/rollout';
export { describeRate, talliesOf } from '../reroll/tally';
export { targetActions } from '../reroll/target';
