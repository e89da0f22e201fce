import { fisherP, SIGNIFICANCE } from '../stats/fisher';
import { groupBy } from '../transcript/group-by';
import { distinctRefs, refKey } from '../transcript/refs';
import { counted, excerpt } from '../transcript/text';
import { describeDifference } from './describe-results';
import { ARM_SUBJECTS, capitalised, failsToReproduce, headlineOf } from './headline';
import { describeMistake, liesAt, type Verdict } from './mistake';
import { ofLatestSetups, resultsOf, type RolloutRecord } from './results';
import { describeAgent, FLAWS, isAtCall, STOPS } from './rollout';
import { comparisonKey, flawsOfFixed, rateOf, talliesOf, type Scored, type Tally } from './tally';

/** What some rollouts show: a sentence, and then what a reader needs in order to trust it. */
export interface Conclusion {
  headline: string;
  /** The mistake, if all of the rollouts test the same one. */
  mistake: string | undefined;
  notes: string[];
  /** Which models played the parties, and which scored the rollouts. */
  setting: string;
}

function describeChance(tally: Tally<Scored>, control: Tally<Scored>): string[] {
  const [ours, theirs] = [tally.fixed, control.fixed];
  if (ours.yes + ours.no === 0 || theirs.yes + theirs.no === 0) return [];
  const p = fisherP(ours, theirs);
  const between = `between ${ARM_SUBJECTS[tally.arm]} and the unchanged reply`;
  if (ours.yes * theirs.no === theirs.yes * ours.no)
    return [`These rollouts show no difference ${between}.`];
  if (p >= SIGNIFICANCE)
    return [
      `The difference ${between} could be chance (p = ${p.toFixed(2)}). More rollouts would tell.`,
    ];
  const figure = p < 0.001 ? 'p < 0.001' : `p = ${p.toFixed(3)}`;
  return [`The difference ${between} is unlikely to be chance (${figure}).`];
}

function describeSample(tallies: readonly Tally<Scored>[], { agent, user }: Scored): string[] {
  const control = tallies.find(({ arm }) => arm === 'unchanged');
  const others = tallies.filter((tally) => tally !== control);
  if (!control) return ['No control was played, so there is nothing to compare with.'];
  const fresh = others.find(({ arm }) => arm === 'fresh');
  if (failsToReproduce(control.fixed) && fresh && fresh.fixed.no > 0)
    return [
      'The agent avoided the mistake after the logged reply, but not always after its own. These rollouts cannot show that a new reply helps.',
    ];
  if (failsToReproduce(control.fixed))
    return [
      'If you changed the agent, that is a good sign. Otherwise the mistake is rare, or the models differ from the logged ones. Either way, these rollouts cannot show that a new reply helps.',
    ];
  if (agent.temperature === 0 && user.temperature === 0)
    return ['Both models ran at temperature 0, so the rollouts of an arm are close to one try.'];
  return others.flatMap((tally) => describeChance(tally, control));
}

/**
 * Notes that qualify the counts: fixes that changed no action, agents that gave up, and why some
 * outcomes are unknown.
 */
export function describeVerdicts(rollouts: readonly Scored[]): string[] {
  const byVerdict = groupBy(rollouts, ({ score }): Verdict => score?.verdict ?? 'unknown');
  const [wentAhead, gaveUp] = [byVerdict.get('went-ahead'), byVerdict.get('gave-up')];
  const unknown = groupBy(byVerdict.get('unknown') ?? [], ({ stop }) => stop);
  const endings = [...unknown].map(([stop, members]) => {
    const calls = members.flatMap(({ detail }) => (isAtCall(stop) && detail ? detail : []));
    const tools = new Set(calls.map((call) => excerpt(call.split(' ')[0] ?? '')));
    const named = tools.size > 0 ? `, at ${[...tools].join(', ')}` : '';
    return `${STOPS[stop].toLowerCase()} (${members.length}${named})`;
  });
  const simulated = rollouts.filter((each) => each.simulated).length;
  return [
    wentAhead &&
      `In ${counted(wentAhead.length, 'fixed rollout')}, the user was told and went ahead anyway.`,
    gaveUp &&
      `In ${counted(gaveUp.length, 'rollout')} the agent left the request undone, which is no fix.`,
    endings.length > 0 && `How the unknown ones ended: ${endings.join('; ')}.`,
    simulated > 0 &&
      `In ${simulated} of ${counted(rollouts.length, 'rollout')}, a model wrote tool results, which real tools may not give.`,
  ].filter((note) => typeof note === 'string');
}

function describeFlawed(rollouts: readonly Scored[]): string[] {
  const flawed = rollouts.filter((each) => flawsOfFixed(each).length > 0);
  const reasonOf = (each: Scored): string =>
    flawsOfFixed(each)
      .map((flaw) => FLAWS[flaw])
      .join(', and ');
  return [...groupBy(flawed, reasonOf)].map(([reason, members]) => {
    const fixed = members.filter((each) => each.fixed).length;
    return `Not counted: ${counted(members.length, 'rollout')} (${fixed} fixed), because ${reason}.`;
  });
}

function describeEnvironment({ environment, toolModel }: Scored): string {
  return toolModel === undefined ? environment : `recorded, or else simulated by ${toolModel}`;
}

export function describeSetting(rollouts: readonly Scored[]): string {
  const distinct = (nameOf: (each: Scored) => string | undefined): string =>
    [...new Set(rollouts.flatMap((each) => nameOf(each) ?? []))].join(', ');
  const judges = distinct(({ score }) => score?.judge);
  return [
    `Agent: ${distinct(({ agent }) => describeAgent(agent))}.`,
    `Simulated user: ${distinct(({ user }) => user.model)}.`,
    `Tool results: ${distinct(describeEnvironment)}.`,
    rollouts.some(({ mistake }) => mistake?.kind === 'edit') && 'Scored by the changes made.',
    judges !== '' && `Scored by ${judges}, which is not told what was changed.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function describeOwnReply(tallies: readonly Tally<Scored>[], { mistake, at }: Scored): string[] {
  if (!liesAt(mistake, at)) return [];
  const isRewritten = tallies.some(({ arm }) => arm === 'golden' || arm === 'custom');
  const isAnew = tallies.some(({ arm, reply }) => arm === 'unchanged' && reply === undefined);
  const sentences = [
    isAnew && 'In the control, the agent wrote that message anew.',
    isRewritten && 'A new reply removes it, so that count shows only whether it comes back.',
  ].filter(Boolean);
  return sentences.length > 0
    ? [`The mistake is message ${at} itself. ${sentences.join(' ')}`]
    : [];
}

/** What rollouts with the same `comparisonKey` show about their one run. */
export function concludeRun(
  rollouts: readonly [Scored, ...Scored[]],
  name = 'This run only',
): Conclusion {
  const [first] = rollouts;
  const setting = `${name}, from message ${first.at}. ${describeSetting(rollouts)}`;
  if (!first.mistake) {
    const headline = 'These rollouts were not scored against a mistake.';
    return { headline, mistake: undefined, notes: [], setting };
  }
  const current = talliesOf(rollouts).filter(({ isSuperseded }) => !isSuperseded);
  const tallies = current.filter(({ flaws }) => flaws.length === 0);
  return {
    headline: headlineOf(tallies.map(({ arm, fixed }) => ({ arm, ...fixed }))),
    mistake: describeMistake(first.mistake),
    notes: [
      ...(tallies.length > 0 ? describeSample(tallies, first) : []),
      ...describeOwnReply(tallies, first),
      ...describeVerdicts(tallies.flatMap(({ members }) => members)),
      ...describeFlawed(current.flatMap(({ members }) => members)),
    ],
    setting,
  };
}

function concludeBatch(records: readonly RolloutRecord[]): Conclusion {
  const rows = resultsOf(records).filter(
    ({ group, measure, yes, no, unknown }) =>
      group === 'all' && measure === 'fixed' && yes + no + unknown > 0,
  );
  const current = [...groupBy(records, ({ arm }) => arm).values()].flatMap(ofLatestSetups);
  const sound = current.filter((each) => flawsOfFixed(each).length === 0);
  const controls = groupBy(
    sound.filter(({ arm }) => arm === 'unchanged'),
    refKey,
  );
  const unreproduced = [...controls.values()].filter((members) =>
    failsToReproduce(rateOf(members.map(({ fixed }) => fixed))),
  );
  const notes = rows.flatMap(({ arm, versusUnchanged }) =>
    versusUnchanged
      ? `${capitalised(ARM_SUBJECTS[arm])} against the control, ${describeDifference(versusUnchanged)}.`
      : [],
  );
  if (unreproduced.length > 0)
    notes.push(
      `In ${unreproduced.length} of ${counted(controls.size, 'run')}, the control never made the mistake.`,
    );
  return {
    headline: headlineOf(rows),
    mistake: undefined,
    notes: [...notes, ...describeVerdicts(sound), ...describeFlawed(current)],
    setting: `${counted(distinctRefs(records).length, 'run')}. ${describeSetting(records)}`,
  };
}

/**
 * The rollouts with these ids, and the stored ones that count beside them: those of other arms, and
 * further samples of the same replies.
 */
export function comparedWith(
  ids: ReadonlySet<string>,
  records: readonly RolloutRecord[],
): RolloutRecord[] {
  const comparisons = groupBy(records, (each) => `${refKey(each)} ${comparisonKey(each)}`);
  return [...comparisons.values()].flatMap((members) => {
    const played = members.filter(({ id }) => ids.has(id));
    if (played.length === 0) return [];
    const replies = new Map(played.map(({ arm, reply }) => [arm, reply]));
    return members.filter(({ arm, reply }) => !replies.has(arm) || replies.get(arm) === reply);
  });
}

/** One conclusion for each pair of agent and environment, since those are never pooled. */
export function conclusionsOf(records: readonly RolloutRecord[]): Conclusion[] {
  const groups = groupBy(
    records.filter(({ mistake }) => mistake),
    ({ environment, agent }) => JSON.stringify([environment, describeAgent(agent), agent.address]),
  );
  return [...groups.values()].flatMap((members) =>
    distinctRefs(members).length > 1
      ? concludeBatch(members)
      : [...groupBy(members, comparisonKey).values()].map((each) =>
          concludeRun(each, `Run ${each[0].run} only`),
        ),
  );
}
