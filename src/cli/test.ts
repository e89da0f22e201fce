import { Command } from 'commander';
import { mkdir, open, stat, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import {
  describeSamples,
  findTestFiles,
  planTests,
  readTestFile,
  recordsOf,
  runTests,
  TEST_ENDING,
  unplayed,
  writeJunit,
} from '../api';
import type { TestSettings } from '../api/tests';
import type { SavedTest, UnreadableTest } from '../reroll/regression/files';
import type { TestResult } from '../reroll/regression/result';
import { groupBy } from '../transcript/group-by';
import { counted, excerpt, messageOf } from '../transcript/text';
import { cancellable, providerOf } from './models';
import { wholeNumber, withModelOptions } from './options';
import { EXIT_FAILURE, EXIT_FINDINGS, note, print, printJson, raiseExitCode } from './output';
import {
  confirmRollouts,
  rolloutSettingsOf,
  withPlayOptions,
  type RolloutOptions,
} from './rollouts';

interface TestOptions extends RolloutOptions {
  samples?: number;
  junit?: string;
  rollouts?: string;
}

type TestSource = SavedTest | UnreadableTest;

const EXIT_CODES = { passed: 0, failed: EXIT_FINDINGS, unknown: EXIT_FAILURE };
const LABELS = { passed: 'PASS', failed: 'FAIL', unknown: 'UNKNOWN' };

async function filesOf(path: string): Promise<string[]> {
  if (!(await stat(path).catch(() => undefined))?.isDirectory()) return [path];
  const { tests, others } = await findTestFiles(path);
  if (others[0] !== undefined)
    note(
      `Skipped ${counted(others.length, 'YAML file')}, such as ${others[0]}. A test's name ends in ${TEST_ENDING}.`,
    );
  if (tests.length === 0)
    throw new Error(
      `${path} holds no file that ends in ${TEST_ENDING}. Write one with \`untold save-test\`.`,
    );
  return tests;
}

async function readTests(paths: readonly string[]): Promise<TestSource[]> {
  const files = (await Promise.all(paths.map(filesOf))).flat();
  const tests: TestSource[] = [];
  for (const [path] of groupBy(files, (file) => resolve(file)).values())
    tests.push(await readTestFile(path));
  return tests;
}

async function testSettingsOf(options: TestOptions): Promise<TestSettings> {
  const { agentModel, samples, mask = true } = options;
  const userModel = options.userModel ?? agentModel ?? options.judgeModel;
  const provider = await providerOf(options);
  return {
    ...(await rolloutSettingsOf(options)),
    agentModel: agentModel === undefined ? undefined : provider.model(agentModel),
    userModel: userModel === undefined ? undefined : provider.model(userModel),
    samples,
    isMasked: mask,
  };
}

function show(result: TestResult, { json }: TestOptions): void {
  const { name, path, status, passed, failed, unknown, needed, summary } = result;
  raiseExitCode(EXIT_CODES[status]);
  if (json) {
    const samples = result.samples.map(({ status, reason, simulated }) => ({
      status,
      reason,
      simulated,
    }));
    printJson({
      test: name,
      file: path,
      status,
      passed,
      failed,
      unknown,
      needed,
      summary,
      samples,
    });
    return;
  }
  print(`${LABELS[status]} ${excerpt(name, 200)}${name === path ? '' : ` (${path})`}`);
  for (const line of [summary, ...describeSamples(result)]) print(line.replace(/^/gm, '  '));
}

function showTotals(results: readonly TestResult[]): void {
  const count = (wanted: TestResult['status']): string =>
    `${results.filter(({ status }) => status === wanted).length} ${wanted}`;
  const counts = [count('passed'), count('failed'), count('unknown')].join(', ');
  print(`\n${counted(results.length, 'test')}: ${counts}.`);
}

/** A slip in a path must not cost a log or a test, so only an earlier report of the same kind is replaced. */
async function checkReportPath(
  flag: string,
  path: string | undefined,
  opening: RegExp,
): Promise<void> {
  const existing = path === undefined ? undefined : await stat(path).catch(() => undefined);
  if (path === undefined || !existing) return;
  if (existing.isDirectory()) throw new Error(`${path} is a folder. Give ${flag} a file's name.`);
  if (existing.size === 0) return;
  const file = await open(path);
  const { buffer } = await file.read().finally(() => file.close());
  if (!opening.test(buffer.toString()))
    throw new Error(`${path} exists and is not an earlier report. Give ${flag} another name.`);
}

async function writeReport(path: string, text: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, text);
}

/** A report lists every test, so that one that was cut short cannot go unnoticed in CI. */
async function writeReports(
  played: readonly { file: TestSource; result: TestResult }[],
  { junit, rollouts }: TestOptions,
): Promise<void> {
  if (junit !== undefined)
    await writeReport(junit, await writeJunit(played.map(({ result }) => result)));
  if (rollouts === undefined) return;
  const records = played.flatMap(({ file, result }) =>
    'test' in file ? recordsOf(file, result) : [],
  );
  await writeReport(rollouts, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
}

async function playTests(
  files: readonly TestSource[],
  options: TestOptions,
  onResult: (result: TestResult) => void,
): Promise<void> {
  const plan = await planTests(
    files.filter((file) => 'test' in file),
    await testSettingsOf(options),
  );
  for (const file of files) {
    if ('message' in file)
      onResult(unplayed(file, `${file.path}:${file.line}: ${file.message}`, 1));
  }
  plan.undecidable.forEach(onResult);
  if (plan.tests.length === 0) return;
  const proposal =
    options.dryRun || plan.proposal.estimate.requests > 0 ? plan.proposal : undefined;
  if (!(await confirmRollouts(proposal, plan.settings.ownAgent, options))) return;
  await cancellable({ ...options, isStored: false }, (work) => runTests(plan, work, { onResult }));
}

async function runTestFiles(paths: string[], options: TestOptions): Promise<void> {
  await checkReportPath('--junit', options.junit, /^\s*</);
  await checkReportPath('--rollouts', options.rollouts, /^\{"test":".* · original"/);
  const files = await readTests(paths);
  const results = new Map<string, TestResult>();
  const warnings = new Set<string>();
  let obstacle = '';
  try {
    await playTests(files, options, (result) => {
      results.set(result.path, result);
      for (const warning of result.samples.flatMap((sample) => sample.warnings))
        warnings.add(warning);
      show(result, options);
    });
  } catch (error) {
    obstacle = messageOf(error);
    throw error;
  } finally {
    warnings.forEach((warning) => note(warning));
    const played = files.map((file) => {
      const samples = options.samples ?? ('test' in file ? file.test.samples : 1);
      const result =
        results.get(file.path) ?? unplayed(file, `It did not finish. ${obstacle}`, samples);
      return { file, result };
    });
    if (!options.dryRun) await writeReports(played, options);
    if (!options.dryRun && !options.json && results.size > 0)
      showTotals(played.map(({ result }) => result));
  }
}

export const testCommand = withPlayOptions(
  withModelOptions(
    new Command('test')
      .description(
        'play saved tests against an agent; exit 1 if one fails, 2 if one is not decided',
      )
      .argument('<path...>', `test files, or folders of files that end in ${TEST_ENDING}`)
      .option('--json', 'print JSON Lines')
      .option('--agent-model <model>', 'a model to play the agent, with the prompt in each test')
      .option(
        '--user-model <model>',
        'the model that plays the user (default: --agent-model, else --judge-model)',
      )
      .option(
        '--samples <k>',
        "samples of each test (default: the test's own number)",
        wholeNumber(1),
      )
      .option('--junit <file>', 'also write the results as JUnit XML')
      .option('--rollouts <file>', 'also write the originals and the samples as a JSON Lines log'),
  ),
).action(runTestFiles);
