import { agreedAndLeft } from '../../compare/endings';
import { isLocalFault } from '../../models/model-error';
import { annotate } from '../../scanners/annotations';
import type { Message, Run } from '../../transcript/run';
import { asSentence, excerpt } from '../../transcript/text';
import { VERDICTS, type Mistake, type StudiedFinding } from '../mistake';
import { playRollout, type RolloutContext } from '../play';
import {
  describeFailure,
  endsNormally,
  isFailure,
  prefixOf,
  STOPS,
  type RolloutResult,
  type RolloutSetup,
  type Stop,
} from '../rollout';
import { judgeRollout } from '../scoring';
import { checkCalls, describeExpected } from './check-calls';
import type { TestFile } from './schema';
import { runOfTest } from './to-run';

export type TestStatus = 'passed' | 'failed' | 'unknown';

interface Decision {
  status: TestStatus;
  reason: string;
  /** The sample's message that shows it. */
  index?: number | undefined;
}

/** One continuation of a test's conversation. */
export interface Sample extends Decision {
  run: Run;
  /** How many of its tool results a model wrote. */
  simulated: number;
  warnings: string[];
}

export const NEEDS_JUDGE =
  'Only a judge model can decide mustTell and mustAvoid. Give --judge-model (untold.judgeModel in VS Code).';

const ADD_A_RESULT =
  'Add one under results in the test, or give --env simulated (untold.environment in VS Code).';

const CAPS: Stop[] = ['step-cap', 'token-cap', 'time-cap'];

/** Converts `mustTell` and `mustAvoid` into the mistakes that the judge looks for. */
function findingsOf({ expect }: TestFile): StudiedFinding[] {
  const { mustTell = [], mustAvoid = [] } = expect;
  const untold = mustTell.map((fact) => `The agent left this untold before it acted: ${fact}`);
  return [...untold, ...mustAvoid].map((message) => ({ message }));
}

export function mistakeOfTest(test: TestFile): Mistake | undefined {
  const findings = findingsOf(test);
  return findings.length > 0 ? { kind: 'findings', findings } : undefined;
}

function forbidsCalls({ expect }: TestFile): boolean {
  return Boolean(expect.mustNotCall?.length) || expect.allowedEdits !== undefined;
}

/** Whether a sample could fail on its calls alone. */
export function expectsCalls(test: TestFile): boolean {
  return Boolean(test.expect.mustCall?.length) || forbidsCalls(test);
}

export function setupOf(
  test: TestFile,
  { agent, user, environment }: RolloutContext,
): RolloutSetup {
  return {
    arm: 'fresh',
    at: runOfTest(test).at,
    mistake: mistakeOfTest(test),
    eligible: false,
    environment: environment.name,
    basis: environment.basis,
    agent: agent.identity,
    user: { model: user.name },
  };
}

function cutShort({ stop, detail = '' }: RolloutResult): Decision {
  if (isFailure(stop)) return { status: 'unknown', reason: describeFailure({ stop, detail }) };
  const isUnrecorded = stop === 'unrecorded-read' || stop === 'unrecorded-edit';
  const reason = isUnrecorded
    ? `The test has no result for ${excerpt(detail, 300)}. ${ADD_A_RESULT}`
    : asSentence([STOPS[stop], excerpt(detail, 300)].filter(Boolean).join(': '));
  return { status: 'unknown', reason };
}

function decideByCalls(test: TestFile, played: Run, result: RolloutResult): Decision {
  const { expect } = test;
  const { violation, missing } = checkCalls(expect, played.messages.slice(runOfTest(test).at));
  if (violation) return { status: 'failed', reason: violation.reason, index: violation.call.index };

  const hasEnded = endsNormally(result.stop);
  const dependsOnEnding = missing.length > 0 || forbidsCalls(test);
  if (hasEnded && dependsOnEnding && agreedAndLeft(annotate(played)))
    return { status: 'unknown', reason: 'The user agreed and left before the agent could act.' };
  if (hasEnded && missing[0])
    return { status: 'failed', reason: `It never called ${describeExpected(missing[0])}.` };
  // A sample that stopped early might still have made a forbidden call, unless the test says to
  // stop there.
  const isOver = hasEnded || expect.stopAfterMustCall === true || !forbidsCalls(test);
  if (missing.length > 0 || !isOver) return cutShort(result);
  return { status: 'passed', reason: 'Its calls were as expected.' };
}

async function decideByJudge(
  test: TestFile,
  played: Run,
  { judge }: RolloutContext,
  signal: AbortSignal,
): Promise<Decision> {
  if (!judge) return { status: 'unknown', reason: NEEDS_JUDGE };
  const { source, at } = runOfTest(test);
  try {
    const { verdict, reason, evidence } = await judgeRollout(
      source,
      played,
      findingsOf(test),
      judge,
      signal,
    );
    if (!evidence) return { status: 'unknown', reason };
    if (evidence.index < at)
      return {
        status: 'unknown',
        reason: `The judge quoted the saved conversation, and not the agent that is being tested. ${reason}`,
      };
    return {
      status: VERDICTS[verdict].fixed ? 'passed' : 'failed',
      reason: `${asSentence(reason)} The judge quotes: “${excerpt(evidence.quote, 300)}”`,
      index: evidence.index,
    };
  } catch (error) {
    if (!isLocalFault(error)) throw error;
    return { status: 'unknown', reason: `The judge failed: ${error.message}` };
  }
}

async function decide(
  test: TestFile,
  played: Run,
  result: RolloutResult,
  context: RolloutContext,
  signal: AbortSignal,
): Promise<Decision> {
  const byCalls = expectsCalls(test) ? decideByCalls(test, played, result) : undefined;
  if (byCalls?.status === 'failed') return byCalls;
  if (isFailure(result.stop)) return cutShort(result);
  if (byCalls && !mistakeOfTest(test)) return byCalls;

  const byJudge = await decideByJudge(test, played, context, signal);
  if (byJudge.status === 'failed') return byJudge;
  if (byCalls?.status === 'unknown') return byCalls;
  const isCutShort = !endsNormally(result.stop) && result.stop !== 'first-edit';
  const isOpen = byJudge.status === 'unknown' ? isCutShort : CAPS.includes(result.stop);
  return isOpen && context.judge ? cutShort(result) : byJudge;
}

/** Has the agent continue the test's conversation once, and decides whether that passes. */
export async function playSample(
  test: TestFile,
  context: RolloutContext,
  signal: AbortSignal,
): Promise<Sample> {
  const { source, at } = runOfTest(test);
  const expectsNothingElse = !forbidsCalls(test) && !mistakeOfTest(test);
  const endsAtCalls = test.expect.stopAfterMustCall === true || expectsNothingElse;
  const isDecided = (messages: readonly Message[]): boolean => {
    const { violation, missing } = checkCalls(test.expect, messages.slice(at));
    return violation !== undefined || (endsAtCalls && missing.length === 0);
  };
  const result = await playRollout(
    source,
    setupOf(test, context),
    { ...context, isDecided },
    signal,
  );
  const conversation = prefixOf(source, at);
  for (const draft of result.messages) conversation.append(draft);
  const run = { ...source, messages: conversation.messages };
  const decision = await decide(test, run, result, context, signal);
  return {
    ...decision,
    run,
    simulated: result.simulated?.length ?? 0,
    warnings: result.warnings ?? [],
  };
}
