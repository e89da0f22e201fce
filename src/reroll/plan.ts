import { addUsage, NO_USAGE, type SampleRequest, type Usage } from '../models/chat-model';
import { tokensOfMessages, tokensOfRequest } from '../models/token-estimate';
import { groupBy } from '../transcript/group-by';
import { refKey, type RunRef } from '../transcript/refs';
import { counted, excerpt } from '../transcript/text';
import { isOwn } from './agents/agent';
import { describePower, describePowerOnOneRun, expectedUsage } from './estimate';
import { liesAt } from './mistake';
import type { RolloutContext } from './play';
import type { Declined, Rewrite, WrittenArm } from './rewrite';
import { loggedReply, type Arm } from './rollout';
import { rewriteRequests } from './sample-requests';
import { prepareArm, storedSamples, type PreparedArm } from './sampling';
import { scoreWithoutJudge, scoringUsage } from './scoring';
import { obstacleTo, type RerollPoint, type StartPoint } from './start-point';
import { knownRewrite } from './stored-rewrites';

const LONGEST_REASON = 400;
const TOKENS_OF_A_REWRITE = 700;

const CONTROLS: Arm[] = ['unchanged', 'verbosity'];

const INSERTED_AS_QUOTED =
  'The golden information was inserted as quoted, and may clash with the reply. A judge model would write it from this run’s own records.';

/** An arm whose reply the judge has yet to write. */
interface UnwrittenArm {
  start: RerollPoint;
  context: RolloutContext;
  arm: WrittenArm;
}

export type PlannedArm = PreparedArm | UnwrittenArm;

/** An arm to play. If `text` is not given, the reply is the logged one or is generated. */
export interface ArmChoice {
  arm: Arm;
  text?: string | undefined;
}

export function isPrepared(planned: PlannedArm): planned is PreparedArm {
  return 'setup' in planned;
}

export function withRewrite(
  { start, context, arm }: UnwrittenArm,
  { reply, warnings, unsupported, workedOut }: Rewrite,
): PreparedArm {
  const prepared = prepareArm(start, context, { arm, reply }, { unsupported, workedOut });
  return { ...prepared, warnings: [...warnings, ...prepared.warnings] };
}

/**
 * The control's reply. If the logged reply is itself the mistake, replaying it could never be
 * fixed, so the agent writes a new one.
 */
export function controlReply({ source, at, mistake, eligible }: StartPoint): string | undefined {
  return liesAt(mistake, at) && !eligible ? undefined : loggedReply(source, at);
}

/** Why there is no golden arm, in words that follow "because". */
export function describeDeclined({ declined }: Declined): string {
  return `the judge finds that telling would not help: “${excerpt(declined, LONGEST_REASON)}”`;
}

/**
 * The judge's evidence for a reply. If the user edited the reply, only the judge's calculated
 * numbers are carried over.
 */
function groundsOf(
  start: RerollPoint,
  text: string | undefined,
  judge: string | undefined,
): Pick<Rewrite, 'unsupported' | 'workedOut'> {
  const written = knownRewrite(start, 'golden', judge);
  if (!written || 'declined' in written) return {};
  const { reply, unsupported, workedOut } = written;
  return reply === text ? { unsupported, workedOut } : { workedOut };
}

/** Whether the judge has yet to write a golden reply that is among the choices. */
function awaitsGolden(
  start: RerollPoint,
  choices: readonly ArmChoice[],
  judge: string | undefined,
): boolean {
  const isChosen = choices.some(({ arm, text }) => arm === 'golden' && text === undefined);
  return isChosen && !obstacleTo(start, 'golden', true) && !knownRewrite(start, 'golden', judge);
}

/** Prepares one of the chosen arms as far as possible without a model request. */
export function planArm(
  start: RerollPoint,
  context: RolloutContext,
  { arm, text }: ArmChoice,
  choices: readonly ArmChoice[],
  judge: string | undefined,
): PlannedArm | Declined {
  if (arm === 'unchanged') return prepareArm(start, context, { arm, reply: controlReply(start) });
  if (arm === 'fresh') return prepareArm(start, context, { arm });
  if (arm === 'custom' || text !== undefined)
    return prepareArm(start, context, { arm, reply: text }, groundsOf(start, text, judge));
  const unwritten = { start, context, arm };
  if (arm === 'verbosity' && awaitsGolden(start, choices, judge)) return unwritten;
  const rewrite = knownRewrite(start, arm, judge);
  if (!rewrite) return unwritten;
  if ('declined' in rewrite) return rewrite;
  const isInserted = judge === undefined && arm === 'golden';
  return withRewrite(
    unwritten,
    isInserted ? { ...rewrite, warnings: [INSERTED_AS_QUOTED] } : rewrite,
  );
}

export function armOf(planned: PlannedArm): Arm {
  return isPrepared(planned) ? planned.setup.arm : planned.arm;
}

/**
 * Leaves out the controls of runs whose golden reply the judge declined to write. `unchanged` stays
 * if another arm needs it, or if it tests the user's own agent.
 */
export function withoutIdleControls<Planned extends PlannedArm>(
  arms: readonly Planned[],
  declined: readonly RunRef[],
): Planned[] {
  const runs = new Set(declined.map(refKey));
  const isControl = (planned: Planned): boolean => CONTROLS.includes(armOf(planned));
  const tested = new Set(
    arms.filter((planned) => !isControl(planned)).map(({ start }) => refKey(start.ref)),
  );
  return arms.filter((planned) => {
    const run = refKey(planned.start.ref);
    if (!runs.has(run)) return true;
    if (armOf(planned) === 'verbosity') return false;
    return tested.has(run) || isOwn(planned.context.agent.identity);
  });
}

/** What is still needed to bring each arm up to some number of rollouts. */
export interface Estimate {
  /** The rollouts and rewrites, in words. */
  work: string;
  usage: Usage;
  /** The smallest gain that this many rollouts could show, in words. */
  power: string;
}

/**
 * Estimates the judge's usage. Its answer is assumed to be as long as its input data, up to
 * `TOKENS_OF_A_REWRITE`.
 */
export function rewriteUsage(requests: readonly SampleRequest[]): Usage {
  return requests
    .map(({ request }) => ({
      requests: 1,
      inputTokens: tokensOfRequest(request),
      outputTokens: Math.min(TOKENS_OF_A_REWRITE, tokensOfMessages(request.messages.slice(-1))),
    }))
    .reduce(addUsage, NO_USAGE);
}

/** An arm with the logged reply standing in for one that is not written yet. */
export function withAnyReply(planned: PlannedArm): PreparedArm {
  if (isPrepared(planned)) return planned;
  const { start, context, arm } = planned;
  return prepareArm(start, context, { arm, reply: loggedReply(start.source, start.at) ?? '' });
}

/** The requests for the replies that the judge has yet to write. */
export async function pendingRewrites(
  arms: readonly PlannedArm[],
  judge: string | undefined,
): Promise<SampleRequest[]> {
  const requests: SampleRequest[] = [];
  for (const planned of arms) {
    if (!isPrepared(planned) && judge !== undefined)
      requests.push(...(await rewriteRequests(planned.start, planned.arm, judge)));
  }
  return requests;
}

/** Reads the stored rollouts once, and gives the estimate for any number of samples. */
export function estimatorOf(
  arms: readonly PlannedArm[],
  rewrites: readonly SampleRequest[],
  briefs: readonly SampleRequest[],
): (samples: number) => Estimate {
  const needs = arms.map((planned) => {
    const { start, setup, context } = withAnyReply(planned);
    const stored = isPrepared(planned) ? storedSamples(planned) : [];
    const scoring = context.judge ? scoringUsage(start.source, setup.mistake) : NO_USAGE;
    const scores = stored.map((each) => scoreWithoutJudge(start.source, each, setup.mistake).score);
    const usage = addUsage(expectedUsage(start.source, setup, context), scoring);
    return { stored, scores, scoring, usage };
  });
  const written = [
    ...(briefs.length > 0 ? [counted(briefs.length, 'brief')] : []),
    ...(rewrites.length > 0 ? [counted(rewrites.length, 'rewrite')] : []),
  ];
  const rewriting = written.length > 0 ? ` after ${written.join(' and ')}` : '';
  const forRewrites = rewriteUsage([...briefs, ...rewrites]);
  const runs = groupBy(arms, ({ start }) => refKey(start.ref)).size;
  const tasks = groupBy(
    arms,
    ({ start: { ref, source } }) => `${source.task ?? ref.run} ${ref.log}`,
  ).size;
  const isOneReroll = runs === 1 && !arms.some((arm) => isPrepared(arm) && arm.setup.variation);
  return (samples) => {
    const usages = needs.flatMap(({ stored, usage }) =>
      new Array<Usage>(Math.max(0, samples - stored.length)).fill(usage),
    );
    const scorings = needs.flatMap(({ scores, scoring }) =>
      scores.slice(0, samples).flatMap((score) => (score ? [] : scoring)),
    );
    return {
      work: counted(usages.length, 'rollout') + rewriting,
      usage: [...usages, ...scorings].reduce(addUsage, forRewrites),
      power: isOneReroll ? describePowerOnOneRun(samples) : describePower(runs * samples, tasks),
    };
  };
}
