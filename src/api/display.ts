// Pure functions that sum up results and put them into words. None needs Node, so the webview can use them.

// Runs and findings.
export { NOT_UNDERSTOOD_ADVICE, notUnderstoodLines } from '../analysis/summaries/log-summary';
export { describeKind, RunDocument } from '../analysis/documents/run-document';
export { patternOf } from '../analysis/search';
export { isFact, labelOnFinding } from '../analysis/user-labels';
export {
  describeAction,
  describeEditDifference,
  differingArguments,
} from '../compare/edit-wording';
export { bySeverity, SEVERITIES } from '../rules/rule';

// Whole logs.
export {
  causesByLog,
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
export {
  countAnswers,
  describeAnswerAgreement,
  describeAnswers,
  describeUserAnswer,
  labelOnAnswer,
  labelWithAnswer,
} from '../analysis/summaries/answers';
export { rankProblems } from '../analysis/summaries/problems';
export { shortLogNames } from '../analysis/summaries/short-log-names';
export { describeCoverage, describeStatus, reviewStateOf } from '../analysis/summaries/status';
export {
  CHANGE_MEANINGS,
  CHANGES,
  describeChangeCount,
  describeTrials,
  taskChanges,
  worseSide,
} from '../analysis/summaries/task-changes';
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
export { tallyMarks, tallyVerdicts } from '../analysis/summaries/verdicts';
export { describeFix, rankCauses } from '../explain/causes';
export { allPages, PAGE } from './workers/paging';

// Rerolls.
export { comparedWith, concludeRun, conclusionsOf } from '../reroll/conclusion';
export {
  describeDifference,
  describeResult,
  describeUnmeasured,
  titleOf,
} from '../reroll/describe-results';
export {
  describeExperiment,
  describeVariant,
  headlineOfExperiment,
} from '../reroll/experiment-results';
export { describeMistake } from '../reroll/mistake';
export { describeTurn, locationsOf } from '../reroll/locate/location';
export { resultsOf, resultsToShow } from '../reroll/results';
export {
  ARM_MEANINGS,
  ARMS,
  describeAgent,
  describeEnding,
  describeFailure,
  describeRollout,
  describeVerdict,
  isAgentFailure,
  isFailure,
  loggedReply,
  STOPS,
} from '../reroll/rollout';
export { comparisonKey, describeRate, latestOf, talliesOf } from '../reroll/tally';
export { targetActions } from '../reroll/target';
