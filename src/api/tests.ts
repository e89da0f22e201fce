import { addUsage, NO_USAGE, type ChatModel, type Usage } from '../models/chat-model';
import { concurrently, type WorkOptions } from '../models/concurrently';
import type { Agent } from '../reroll/agents/agent';
import { modelAgent } from '../reroll/agents/model-agent';
import { EpisodeError } from '../reroll/environments/environment';
import {
  createEnvironments,
  type Environments,
  type RecordedLogs,
} from '../reroll/environments/registry';
import { expectedUsage } from '../reroll/estimate';
import type { RolloutContext } from '../reroll/play';
import type { SavedTest } from '../reroll/regression/files';
import { resultOf, unplayed, type TestResult } from '../reroll/regression/result';
import {
  expectsCalls,
  mistakeOfTest,
  NEEDS_JUDGE,
  playSample,
  setupOf,
  type Sample,
} from '../reroll/regression/sample';
import { resultsOfTest, runOfTest } from '../reroll/regression/to-run';
import { firstRequests } from '../reroll/sample-requests';
import { scoringUsage } from '../reroll/scoring';
import { maskConfig, type MaskConfig } from '../scanners/masking/config';
import { counted } from '../transcript/text';
import { testContents } from './contents';
import type { Proposal } from './proposal';
import type { RolloutSettings } from './rollout-plan';

/**
 * The models and settings that tests are played with. All of them come from the user, and none from
 * a test file.
 */
export interface TestSettings extends Omit<RolloutSettings, 'modelFor'> {
  /** Plays the agent, unless the user's own does. */
  agentModel: ChatModel | undefined;
  /** Without one, a sample ends where the user would have to answer. */
  userModel: ChatModel | undefined;
  /** If set, this overrides each test's own number of samples. */
  samples: number | undefined;
  isMasked: boolean;
}

interface PlannedTest {
  file: SavedTest;
  context: RolloutContext;
  samples: number;
  /** What one sample is expected to use. */
  usage: Usage;
}

/** Tests that have not been played, for a front end to show and have confirmed. */
export interface TestPlan {
  tests: PlannedTest[];
  /** The tests that could neither pass nor fail with these settings, and so are not played. */
  undecidable: TestResult[];
  proposal: Proposal;
  settings: TestSettings;
  environments: Environments;
}

export interface TestListener {
  onStart?(file: SavedTest): void;
  onResult(result: TestResult, file: SavedTest): void;
}

const NO_USER: ChatModel = {
  name: 'none',
  complete: () =>
    Promise.reject(
      new EpisodeError(
        'The agent replied, and no model plays the user. Give --user-model (untold.userModel in VS Code).',
      ),
    ),
};

/** Presents each test as a log with one run, so that the environments can use it. */
function asLogs(files: readonly SavedTest[], masking: MaskConfig | undefined): RecordedLogs {
  const byPath = new Map(files.map(({ path, test }) => [path, test]));
  const testAt = (path: string): SavedTest['test'] => {
    const test = byPath.get(path);
    if (!test) throw new Error(`${path} is not one of the tests.`);
    return test;
  };
  return {
    inferredTools: (path) => Promise.resolve(runOfTest(testAt(path)).tools),
    recordedResult: (path, [key = '']) => Promise.resolve(resultsOfTest(testAt(path)).get(key)),
    likeCalls: () => Promise.resolve([]),
    masking: () => Promise.resolve(masking),
    run: ({ log }) => Promise.resolve(runOfTest(testAt(log)).source),
  };
}

function agentOf({ ownAgent, agentModel, budget }: TestSettings): Agent {
  if (ownAgent) return ownAgent;
  if (agentModel) return modelAgent(budget.metered(agentModel));
  throw new Error(
    'Tests need an agent. Give --agent for your own, or --agent-model (untold.agent or untold.agentModel in VS Code).',
  );
}

function usageOf({ test }: SavedTest, context: RolloutContext): Usage {
  const { source } = runOfTest(test);
  const setup = setupOf(test, context);
  const scoring = context.judge ? scoringUsage(source, setup.mistake) : NO_USAGE;
  return addUsage(expectedUsage(source, setup, context), scoring);
}

function propose(
  tests: readonly PlannedTest[],
  settings: TestSettings,
  environments: Environments,
): Proposal {
  const { ownAgent, agentModel, userModel, judge, environment, isMasked } = settings;
  const usages = tests.flatMap(({ samples, usage }) => new Array<Usage>(samples).fill(usage));
  const isJudged = judge !== undefined && tests.some(({ file }) => mistakeOfTest(file.test));
  const toolModel = tests[0]?.context.environment.toolModel;
  const usesModel = [agentModel, userModel, judge].some((model) => model !== undefined);
  const models = [
    `Agent: ${ownAgent ? `your own, ${ownAgent.identity.model}` : (agentModel?.name ?? '')}.`,
    `Simulated user: ${(userModel ?? NO_USER).name}.`,
    ...(isJudged ? [`Judge: ${judge.name}, which decides mustTell and mustAvoid.`] : []),
    ...(toolModel ? [`Tool results that a test lacks: written by ${toolModel}.`] : []),
  ];
  return {
    work: `${counted(usages.length, 'sample')} of ${counted(tests.length, 'test')}`,
    estimate: usesModel ? usages.reduce(addUsage, NO_USAGE) : NO_USAGE,
    models,
    contents: testContents(environment, isJudged, isMasked),
    async samples() {
      if (!tests[0]) return [];
      const { file, context } = tests[0];
      const { source } = runOfTest(file.test);
      const recorded = await environments.recorded(file.path, source);
      return firstRequests(source, setupOf(file.test, context), context, recorded);
    },
  };
}

/** Plans the tests' samples. It sends no request and starts no program. */
export async function planTests(
  files: readonly SavedTest[],
  settings: TestSettings,
): Promise<TestPlan> {
  const { budget, caps, userModel } = settings;
  const agent = agentOf(settings);
  if (settings.environment.kind === 'live')
    throw new Error(
      "A test does not hold a benchmark's setup, so it cannot run in the live environment. Choose recorded, simulated or mcp.",
    );
  const masking = settings.isMasked ? maskConfig.parse({}) : undefined;
  const environments = await createEnvironments(settings.environment, asLogs(files, masking));
  const user = userModel && budget.metered(userModel);
  const judge = settings.judge && { model: budget.metered(settings.judge), masking };

  const tests: PlannedTest[] = [];
  const undecidable: TestResult[] = [];
  for (const file of files) {
    const samples = settings.samples ?? file.test.samples;
    if (!judge && !expectsCalls(file.test)) {
      undecidable.push(unplayed(file, NEEDS_JUDGE, samples));
      continue;
    }
    const { source } = runOfTest(file.test);
    const environment = await environments.forRun(file.path, source, judge?.model ?? user);
    const toolTokens = await environments.toolTokens(file.path, source);
    const context = { agent, user: user ?? NO_USER, environment, toolTokens, budget, caps, judge };
    tests.push({ file, context, samples, usage: usageOf(file, context) });
  }
  const proposal = propose(tests, settings, environments);
  return { tests, undecidable, proposal, settings, environments };
}

/** Plays a plan, and reports each test as it ends. Nothing is reused, since the agent may have changed. */
export async function runTests(
  { tests, proposal, settings: { budget }, environments }: TestPlan,
  options: WorkOptions,
  listener: TestListener,
): Promise<void> {
  const jobs = tests.flatMap((planned) => {
    const progress = { played: [] as Sample[], startedAt: 0 };
    return Array.from({ length: planned.samples }, (_, number) => ({ planned, progress, number }));
  });
  budget.expect(proposal.estimate);
  try {
    await concurrently(jobs, options, async ({ planned, progress, number }, signal) => {
      const { file, context, samples, usage } = planned;
      if (number === 0) {
        progress.startedAt = performance.now();
        listener.onStart?.(file);
      }
      const sample = await budget.runJob(usage, () => playSample(file.test, context, signal));
      if (progress.played.push(sample) < samples) return;
      const seconds = (performance.now() - progress.startedAt) / 1000;
      listener.onResult(resultOf(file, progress.played, seconds), file);
    });
  } finally {
    await environments.close();
  }
}
