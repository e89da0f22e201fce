// Everything that the editor and the command line may call. They import only types from the layers below.

// Opening logs.
export { CONFIG_NAME, findConfig } from '../analysis/config';
export { isFolder, LOG_NAME, logsIn } from '../analysis/find-logs';
export { partsPatternOf } from '../analysis/log-parts';
export { checkConfigFile, readConfigFile } from '../analysis/read-config';
export { findUnknownTools } from './config';
export { copyAgentExample, copyBenchmarkExample } from './example';
export { createLogService, startLogService } from './service';

// Reading them. These write nothing and call no model.
export { check, entriesOf, explain, listTools, summarise } from './check';
export { REPORT_FORMATS, writeReport, writeSarif } from './report';
export {
  countOutOfDateRollouts,
  exportRollouts,
  listExperiments,
  listRolloutGroups,
  listRollouts,
} from './rollouts';
export { contrastLogs, countVerdicts, measureAgreement, suggestInstruction } from './statistics';

// Letting a coding assistant read them.
export { describeAssistantMasking } from '../scanners/masking/notice';
export { ServedLogs } from './assistant/served-logs';
export { ASSISTANT_INSTRUCTIONS, ASSISTANT_TOOLS } from './assistant/registry';

// Storing the user's labels and settings.
export { DEFAULT_CHECK_SEVERITY, problemWithCheckName } from '../analysis/check-config';
export { goldenMarks, isLikelyFailedTrial } from '../analysis/golden-marks';
export { configPathFor, saveToolKinds } from '../analysis/save-tool-kinds';
export { CannotStore } from '../store/cannot-store';
export { setLabel } from './labels';
export { openWithResults } from './open-log';
export { keepUserAnswers, listChecks, saveCheck } from './questions';
export { moveStoredResults } from './stored-results';

// Work for models: a plan that a front end shows and has confirmed, and then a run that reports progress.
export { readBatch, writeBatch } from './batches';
export { deriveBrief, findBrief, proposeBrief } from './briefs';
export { planExperiment, runExperiment, saveTrials } from './experiment';
export { planLocate, runLocate } from './locate';
export { describeAgentRisk } from './own-agent';
export { describeProposal, showRequest } from './proposal';
export { replayRuns } from './replay';
export {
  draftGoldenReply,
  findBatchPoints,
  findRerollPoint,
  withFreshArm,
  obstacleToScoring,
  planReroll,
  proposeGoldenReply,
} from './reroll';
export { runRollouts } from './rollout-plan';
export { planScans, runScans, sampleOf, scansLeft } from './scans';

// Saving a mistake as a test, and playing tests.
export { writeJunit } from '../report/junit';
export {
  findTestFiles,
  readTestFile,
  TEST_ENDING,
  writeTestFile,
} from '../reroll/regression/files';
export { describeSamples, originalOf, recordsOf, unplayed } from '../reroll/regression/result';
export { draftTest } from './save-test';
export { planTests, runTests } from './tests';

// Connecting to models, and limiting what they spend.
export { Budget, BudgetSpent, DEFAULT_MAX_OVERRUN } from '../models/budget';
export { DEFAULT_CURRENCY, describeEstimate, describeEstimateBriefly } from '../models/cost';
export {
  endpointFromEnvironment,
  isLoopback,
  OPENAI_URL,
  parseEndpointUrl,
} from '../models/endpoint';
export { connectToEndpoint } from './models';

// Writing a `ChatModel`, as the editor does for VS Code's own models.
export { estimateUsage } from '../models/token-estimate';
export { faultInText, ModelError } from '../models/model-error';
export { toolNamed, wireName, withCleanCalls } from '../models/openai-wire';

// The choices and defaults that a front end offers.
export { RATERS, SCANNER_OF_RATER } from '../analysis/summaries/agreement';
export { DEFAULT_CONCURRENCY } from '../models/concurrently';
export { DEFAULT_AGENT_TIMEOUT, OwnAgent } from '../reroll/agents/own-agent';
export { urlOfServer } from '../reroll/environments/environment';
export { ENVIRONMENTS, usesProgram } from '../reroll/environments/registry';
export { DEFAULT_MAX_ROLLOUTS } from '../reroll/locate/search';
export { DEFAULT_CAPS } from '../reroll/play';
export { armOfReply, obstacleTo } from '../reroll/start-point';
export { whyNotFixable } from '../reroll/unscorable';
export { VARIANT_MEANINGS, VARIANT_NAMES } from '../reroll/variants';

// Display helpers that need Node. The others are in display.ts.
export { LogNames } from '../analysis/log-names';
export { inSlices } from '../analysis/slices';
export * from './display';
