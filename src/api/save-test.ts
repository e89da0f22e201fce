import { basename } from 'node:path';
import type { Analysis } from '../analysis/analyse';
import { mistakeOfFindings } from '../reroll/choose-mistake';
import { Recordings } from '../reroll/environments/recordings';
import { describeMistake, type Mistake } from '../reroll/mistake';
import { expectationsOf } from '../reroll/regression/choose-expectations';
import { testOfRun, type TestParts } from '../reroll/regression/from-run';
import { mistakeOfTest } from '../reroll/regression/sample';
import type { TestFile } from '../reroll/regression/schema';
import { stateAt } from '../reroll/regression/to-run';
import type { RerollPoint } from '../reroll/start-point';
import { RULES } from '../rules/registry';
import type { Finding } from '../rules/rule';
import { describeMadeUpValues } from '../scanners/masking/notice';
import type { RunRef } from '../transcript/refs';
import { callsOf, runTitle, type Action, type Run } from '../transcript/run';
import { findBrief } from './briefs';
import { madeUpValuesFor } from './personal-data';
import { findRerollPoint, type RerollOptions } from './reroll';
import type { LogService } from './service';

/**
 * Results are taken from at most this many passing runs, to cover the lookups that a better agent
 * would make.
 */
const MOST_GOLDEN_RUNS = 3;

export interface SaveTestOptions extends RerollOptions {
  /** The finding to test, in place of the run's wrong edit or its main finding. */
  finding?: Pick<Finding, 'rule' | 'index' | 'start'> | undefined;
}

/** A test that has not been written yet. */
export interface TestDraft {
  test: TestFile;
  /** The message of the run from which the test goes on. */
  at: number;
  mistake: string;
  needsJudge: boolean;
  /** What was replaced in the file and what was not. */
  notice: string;
}

function agentTurnFrom({ messages }: Run, index: number): number | undefined {
  return messages
    .slice(index)
    .find(({ role, isOutsideConversation }) => role === 'assistant' && !isOutsideConversation)
    ?.index;
}

/**
 * The message at which the test starts. A user's false claim must come before it, since a simulated
 * user might never repeat the claim.
 */
function startOf(source: Run, { index, rerollAt = index }: Finding): number | undefined {
  const isAgents = source.messages[index]?.role === 'assistant';
  return agentTurnFrom(source, isAgents ? Math.min(index, rerollAt) : Math.max(index, rerollAt));
}

function studiedFinding(
  { findings }: Analysis,
  mistake: Mistake | undefined,
  { finding }: SaveTestOptions,
): Finding | undefined {
  const [first] = mistake?.kind === 'findings' ? mistake.findings : [];
  const wanted = finding ?? first;
  return findings.find(
    ({ rule, index, start }) =>
      rule === wanted?.rule && index === wanted.index && start === (finding?.start ?? start),
  );
}

/** Where the test starts, and the mistake that it must catch. */
async function findTestPoint(
  service: LogService,
  ref: RunRef,
  options: SaveTestOptions,
): Promise<Pick<RerollPoint, 'source' | 'at' | 'mistake'>> {
  const [run, analysis] = await Promise.all([service.run(ref), service.analyse(ref, options)]);
  const given = options.at === undefined ? undefined : agentTurnFrom(run, options.at);
  const point = await findRerollPoint(service, ref, { ...options, at: given ?? options.at });
  const { source, mistake } = point;
  const finding = studiedFinding(analysis, mistake, options);
  // A wrong edit can be tested without a judge, so it is kept unless the finding came from a judge.
  if (!finding || (mistake?.kind === 'edit' && finding.source === 'offline')) return point;
  return {
    source,
    at: given ?? startOf(source, finding) ?? point.at,
    mistake: options.finding ? (mistakeOfFindings(source, [finding]) ?? mistake) : mistake,
  };
}

/**
 * Looks up results in the log for the calls that this run did not make itself, in its state at
 * `at`.
 */
async function recordedResults(
  service: LogService,
  { log }: RunRef,
  { source, at }: Pick<RerollPoint, 'source' | 'at'>,
  calls: readonly Action[],
): Promise<TestParts['results']> {
  const state = stateAt(source, at);
  const own = new Recordings(() => source);
  own.add(source);
  const results = new Map<string, TestParts['results'][number]>();
  for (const call of calls) {
    const keys = state.keysOf({ ...call, by: 'assistant' });
    if (call.kind === 'think' || own.resultFor(keys)) continue;
    const result = await service.recordedResult(log, keys);
    if (result) results.set(keys.join(), { call, result });
  }
  return [...results.values()];
}

function titleOf(mistake: Mistake): string {
  if (mistake.kind === 'edit') return (mistake.wanted ?? mistake.made)?.name ?? '';
  const [{ rule, message } = { message: '' }] = mistake.findings;
  return RULES.find(({ name }) => name === rule)?.title ?? message;
}

/** Makes a run's mistake into a test that needs no log. Undefined if no mistake is known. It calls no model. */
export async function draftTest(
  service: LogService,
  ref: RunRef,
  options: SaveTestOptions,
): Promise<TestDraft | undefined> {
  const point = await findTestPoint(service, ref, options);
  const { source, at, mistake } = point;
  if (!mistake) return undefined;

  const goldens = (await service.goldens(ref))
    .map((golden) => golden.ref)
    .filter(({ log }) => log === ref.log)
    .slice(0, MOST_GOLDEN_RUNS);
  const passed = await Promise.all(goldens.map((golden) => service.run(golden)));
  const likelyCalls = [...(source.expected?.actions ?? []), ...passed.flatMap(callsOf)];
  const inferred = await service.inferredTools(ref.log);
  const tools = source.tools.length > 0 ? { ...inferred, assistant: source.tools } : inferred;
  const review = await service.review(ref, options.judgeChoice);
  const parts = {
    name: `${runTitle(source)}: ${titleOf(mistake)}`,
    description: `Saved from ${basename(ref.log)}, run ${ref.run}, message ${at}. ${describeMistake(mistake)}`,
    source,
    at,
    expect: expectationsOf(mistake, point, tools.assistant, review),
    brief: (await findBrief(service, ref)).text,
    tools,
    results: await recordedResults(service, ref, point, likelyCalls),
  };
  const masker = await madeUpValuesFor(service, [ref, ...goldens]);
  const test = testOfRun(parts, masker);
  return {
    test,
    at,
    mistake: describeMistake(mistake),
    needsJudge: mistakeOfTest(test) !== undefined,
    notice: describeMadeUpValues(masker !== undefined),
  };
}
