import type { AnalysisOptions } from '../analysis/analyse';
import type { JudgeChoice } from '../analysis/loaded-run';
import { accidentOf } from '../compare/golden';
import type { Budget } from '../models/budget';
import type { ChatModel } from '../models/chat-model';
import { describedMistake, findingsFrom, mistakeFrom } from '../reroll/choose-mistake';
import {
  controlReply,
  describeDeclined,
  planArm,
  rewriteUsage,
  withoutIdleControls,
  type ArmChoice,
  type PlannedArm,
} from '../reroll/plan';
import type { Declined, Rewrite } from '../reroll/rewrite';
import { doubtsAbout } from '../reroll/rewrite-checks';
import { problemsUpTo, repliesWith } from '../reroll/rewrite-hints';
import type { Arm } from '../reroll/rollout';
import { rewriteRequests } from '../reroll/sample-requests';
import {
  obstacleTo,
  suggestedIndex,
  untrueSentences,
  type RerollPoint,
} from '../reroll/start-point';
import { rewriteFor } from '../reroll/stored-rewrites';
import { isEligible, targetOfReroll } from '../reroll/target';
import { hasOtherScore, whyNotFixable, type ScoringObstacle } from '../reroll/unscorable';
import { annotate } from '../scanners/annotations';
import type { RunRef } from '../transcript/refs';
import { counted } from '../transcript/text';
import { explain } from './check';
import { rewriteContents } from './contents';
import { personalDataOf } from './personal-data';
import type { Proposal } from './proposal';
import { planRollouts, type RolloutPlan, type RolloutSettings } from './rollout-plan';
import type { LogService } from './service';
import { sourceRun } from './source-run';
import { recordRuns } from './stored-results';

export interface RerollOptions extends AnalysisOptions {
  /** The index of the agent's message to rewrite. By default, Untold suggests one. */
  at?: number | undefined;
  /** The mistake to score, in the user's words, in place of the one that Untold found. */
  mistake?: string | undefined;
}

export interface RerollPlan extends RolloutPlan {
  /**
   * The arms that could not be made for some runs. `isJudged` is true if the judge declined to
   * write one.
   */
  leftOut: { ref: RunRef; arm: Arm; reason: string; isJudged: boolean }[];
}

/** Where a run would be rerolled, and with what. Throws, saying why, if it cannot be rerolled there. */
export async function findRerollPoint(
  service: LogService,
  ref: RunRef,
  options: RerollOptions,
): Promise<RerollPoint> {
  const [source, { keys, states }, analysis] = await Promise.all([
    sourceRun(service, ref, options.judgeChoice),
    service.storageOf(ref),
    service.analyse(ref, options),
  ]);
  const at = options.at ?? suggestedIndex(source, analysis);
  if (at === undefined) throw new Error(`Run ${ref.run} has no reply to reroll.`);
  if (source.messages[at]?.role !== 'assistant')
    throw new Error(
      `Message ${at} of run ${ref.run} is not the agent's. Choose one of its replies.`,
    );

  const golden = options.golden ?? (await service.goldens(ref))[0]?.ref;
  const passed = golden && (await sourceRun(service, golden, options.judgeChoice));
  const target = targetOfReroll(source, at, passed);
  const mistake =
    options.mistake === undefined
      ? mistakeFrom(source, at, passed, analysis.findings)
      : describedMistake(options.mistake);
  const facts = golden ? await service.missingFacts(ref, at, golden, options.judgeChoice) : [];
  const problems =
    options.mistake === undefined
      ? problemsUpTo(source, at, findingsFrom(source, at, analysis.findings))
      : [{ problem: options.mistake, passages: [] }];
  return {
    ref,
    runKey: keys.rollouts,
    states,
    source,
    at,
    golden,
    target,
    eligible: isEligible(source, at, target),
    mistake,
    flaws: passed && accidentOf(annotate(passed)) !== undefined ? ['accident'] : [],
    facts,
    hints: { problems, otherReplies: passed ? repliesWith(passed, facts) : [] },
    untrue: untrueSentences(source, at, analysis),
    advice: analysis.explanation?.shouldHaveSaid?.find(({ index }) => index === at)?.text,
    personalData: await personalDataOf(service, golden ? [ref, golden] : [ref]),
  };
}

/** The points of those failed runs whose first edit differs from their golden run's. */
async function findEligiblePoints(
  service: LogService,
  failed: readonly RunRef[],
  judgeChoice: JudgeChoice,
): Promise<RerollPoint[]> {
  const points: RerollPoint[] = [];
  for (const ref of failed) {
    const hasSpoken = (await service.run(ref)).messages.some(({ role }) => role === 'assistant');
    if (hasSpoken && (await service.goldens(ref)).length > 0)
      points.push(await findRerollPoint(service, ref, { judgeChoice }));
  }
  return points.filter((point) => point.eligible);
}

/** The points of those runs that have a finding which a reroll could test. */
async function findPointsWithFindings(
  service: LogService,
  refs: readonly RunRef[],
  judgeChoice: JudgeChoice,
): Promise<RerollPoint[]> {
  const points: RerollPoint[] = [];
  for await (const [ref, analysis] of explain(service, refs, () => ({ judgeChoice }))) {
    if (analysis.findings.length === 0) continue;
    if (suggestedIndex(await sourceRun(service, ref, judgeChoice), analysis) !== undefined)
      points.push(await findRerollPoint(service, ref, { judgeChoice }));
  }
  return points.filter(({ mistake }) => mistake);
}

/**
 * The points from which a batch rerolls: those of the runs that count toward FECR, and of ungraded
 * runs with a finding. Other failed runs would change what FECR measures, so they are used only if
 * no run counts toward it.
 */
export async function findBatchPoints(
  service: LogService,
  refs: Record<'failed' | 'ungraded', readonly RunRef[]>,
  choices: Record<'failed' | 'ungraded', JudgeChoice>,
  hasJudge: boolean,
): Promise<RerollPoint[]> {
  const eligible = await findEligiblePoints(service, refs.failed, choices.failed);
  if (eligible.length > 0 && !hasJudge) return eligible;
  const takesAnyFailed = eligible.length === 0 && hasJudge;
  const points = [
    ...(takesAnyFailed
      ? await findPointsWithFindings(service, refs.failed, choices.failed)
      : eligible),
    ...(await findPointsWithFindings(service, refs.ungraded, choices.ungraded)),
  ];
  if (points.length > 0) return points;
  throw new Error(
    refs.failed.length > 0 && !hasJudge
      ? 'No failed run has a passing run of its task with another first edit. With a judge model, a finding alone is enough.'
      : 'No run has a finding to reroll. A review may find some.',
  );
}

/** The proposal for having the judge write the reply that `draftGoldenReply` returns. */
export async function proposeGoldenReply(
  service: LogService,
  point: RerollPoint,
  judge: string,
): Promise<Proposal> {
  const requests = await rewriteRequests(point, 'golden', judge);
  return {
    work: counted(requests.length, 'rewrite'),
    estimate: rewriteUsage(requests),
    models: [`Judge: ${judge}.`],
    contents: await rewriteContents(service, point.ref),
    samples: () => Promise.resolve(requests),
  };
}

/** The reply with the golden information in it, for the user to edit before it is played. */
export async function draftGoldenReply(
  service: LogService,
  point: RerollPoint,
  writer: { judge: ChatModel; budget: Budget } | undefined,
  signal: AbortSignal,
): Promise<Rewrite | Declined> {
  if (writer) {
    writer.budget.expect(rewriteUsage(await rewriteRequests(point, 'golden', writer.judge.name)));
    await recordRuns(service, [point.ref.log]);
  }
  const judge = writer?.budget.metered(writer.judge);
  const rewrite = await rewriteFor(point, 'golden', judge, signal);
  if ('declined' in rewrite) return rewrite;
  const doubts = doubtsAbout(point, rewrite).map(({ warning }) => warning);
  return { ...rewrite, warnings: [...rewrite.warnings, ...doubts] };
}

/**
 * Adds the `fresh` arm for the user's own agent. Where the control replays the logged reply, it
 * could not show that a changed agent now says something better.
 */
export function withFreshArm(
  choices: readonly ArmChoice[],
  points: readonly RerollPoint[],
  { ownAgent }: Pick<RolloutSettings, 'ownAgent'>,
): ArmChoice[] {
  const isNeeded = ownAgent && points.some((point) => controlReply(point) !== undefined);
  return isNeeded ? [...choices, { arm: 'fresh' }] : [...choices];
}

/** Why rollouts from a point would get no score of any kind, or undefined if they would get one. */
export function obstacleToScoring(
  point: RerollPoint,
  { judge, environment }: RolloutSettings,
): ScoringObstacle | undefined {
  if (hasOtherScore(point, environment.kind === 'live')) return undefined;
  return whyNotFixable(point, judge !== undefined);
}

/** Plans each arm at each point. `runRollouts` plays the plan. */
export async function planReroll(
  service: LogService,
  points: readonly RerollPoint[],
  choices: readonly ArmChoice[],
  settings: RolloutSettings,
): Promise<RerollPlan> {
  const leftOut: RerollPlan['leftOut'] = [];
  const plan = await planRollouts(service, settings, async (contextFor) => {
    const arms: PlannedArm[] = [];
    for (const point of points) {
      const context = await contextFor(point);
      for (const choice of choices) {
        const place = { ref: point.ref, arm: choice.arm };
        const reason =
          choice.text === undefined ? obstacleTo(point, choice.arm, !!settings.judge) : undefined;
        if (reason !== undefined) {
          leftOut.push({ ...place, reason, isJudged: false });
          continue;
        }
        const planned = planArm(point, context, choice, choices, settings.judge?.name);
        if ('declined' in planned)
          leftOut.push({ ...place, reason: describeDeclined(planned), isJudged: true });
        else arms.push(planned);
      }
    }
    const declined = leftOut.filter(({ isJudged }) => isJudged).map(({ ref }) => ref);
    return withoutIdleControls(arms, declined);
  });
  const [unscorable] = points.flatMap((point) => obstacleToScoring(point, settings) ?? []);
  if (unscorable) return { ...plan, unscorable, leftOut };
  const unfixable = points.flatMap((point) => whyNotFixable(point, !!settings.judge) ?? []);
  const notes = unfixable.map(({ reason }) => `${reason} So “fixed” will be unknown.`);
  return { ...plan, notes: [...notes, ...plan.notes], leftOut };
}
