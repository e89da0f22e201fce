import {
  clustersOf,
  pairedDifference,
  rateInterval,
  type Difference,
  type Interval,
} from '../stats/clustered';
import { groupBy } from '../transcript/group-by';
import { isOwn } from './agents/agent';
import { ARMS, describeAgent, type Arm, type Rollout } from './rollout';
import { flawsOfFixed, latestOf, rateOf, type Rate } from './tally';

/** A rollout, with what is needed of the run that it came from. */
export interface RolloutRecord extends Omit<Rollout, 'messages'> {
  log: string;
  run: number;
  /** A name for the task that is unique across logs. */
  task: string;
  domain: string;
}

const MEASURES = ['fixed', 'fecr', 'fecrNoEdit', 'rr'] as const;
export type Measure = (typeof MEASURES)[number];

export interface ArmResult extends Rate {
  /** `all`, or the one agent model or domain that the row covers. */
  group: string;
  /** The user's own agent and its version. It is null where models played the agent. */
  ownAgent: string | null;
  environment: string;
  basis: Rollout['basis'];
  measure: Measure;
  arm: Arm;
  runs: number;
  /** Rollouts that are left out, since the run has been rerolled with another reply, brief or tools. */
  superseded: number;
  /** Rollouts that are left out, since their reply or their target would mislead. */
  flawed: number;
  rate: number | null;
  interval: Interval | null;
  /** The rate if every unknown outcome were a no, and if every one were a yes. */
  bounds: Interval;
  /** Against the unchanged arm, on the runs that both have outcomes for. */
  versusUnchanged: (Difference & { runs: number }) | null;
}

function counts(record: RolloutRecord, measure: Measure): boolean {
  if (measure === 'fixed') return record.mistake !== undefined;
  if (measure === 'rr') return true;
  return record.eligible && (record.target?.edits.length === 0) === (measure === 'fecrNoEdit');
}

function outcomeOf(record: RolloutRecord, measure: Measure): boolean | null {
  if (measure === 'fixed') return record.fixed;
  return measure === 'rr' ? record.recovered : record.firstEditCorrected;
}

function isFlawed(record: RolloutRecord, measure: Measure): boolean {
  const { flaws = [] } = record;
  if (measure === 'fixed') return flawsOfFixed(record).length > 0;
  // A golden run's accidental pass does not affect RR, which is the benchmark's own grade.
  return measure === 'rr' ? flaws.some((flaw) => flaw !== 'accident') : flaws.length > 0;
}

/** Rollouts are paired only where everything but the reply is the same. */
function pairKey(record: RolloutRecord, measure: Measure): string {
  const { log, run, at, agent, user, target, mistake, tools, brief } = record;
  return JSON.stringify([
    log,
    run,
    at,
    agent,
    user,
    measure === 'fixed' ? mistake : target,
    tools,
    brief,
  ]);
}

/** Keeps only the rollouts of the newest reply and tools at each place, since different ones must not be pooled. */
export function ofLatestSetups(members: readonly RolloutRecord[]): RolloutRecord[] {
  const byPlace = groupBy(members, ({ log, run, at, agent, user }) =>
    JSON.stringify([log, run, at, agent, user]),
  );
  return [...byPlace.values()].flatMap((group) => {
    const latest = latestOf(group);
    return group.filter(
      ({ reply, tools, brief }) =>
        reply === latest.reply && tools === latest.tools && brief === latest.brief,
    );
  });
}

function versus(
  arm: readonly RolloutRecord[],
  control: readonly RolloutRecord[],
  measure: Measure,
): ArmResult['versusUnchanged'] {
  const share = (members: readonly RolloutRecord[]): number =>
    members.filter((each) => outcomeOf(each, measure)).length / members.length;
  const keyOf = (record: RolloutRecord): string => pairKey(record, measure);
  const controls = groupBy(control, keyOf);
  const pairs = [...groupBy(arm, keyOf)].flatMap(([key, members]) => {
    const others = controls.get(key);
    return others ? { task: members[0].task, gain: share(members) - share(others) } : [];
  });
  if (pairs.length === 0) return null;
  return {
    ...pairedDifference(
      clustersOf(
        pairs,
        ({ task }) => task,
        ({ gain }) => gain,
      ),
    ),
    runs: pairs.length,
  };
}

function resultsOfMeasure(
  group: string,
  all: readonly RolloutRecord[],
  measure: Measure,
): ArmResult[] {
  const byArm = groupBy(
    all.filter((each) => counts(each, measure)),
    ({ arm }) => arm,
  );
  const known = (members: readonly RolloutRecord[]): RolloutRecord[] =>
    members.filter((each) => outcomeOf(each, measure) !== null);
  const sound = (members: readonly RolloutRecord[]): RolloutRecord[] =>
    members.filter((each) => !isFlawed(each, measure));
  const control = known(sound(ofLatestSetups(byArm.get('unchanged') ?? [])));
  return ARMS.flatMap((arm) => {
    const stored = byArm.get(arm);
    if (!stored) return [];
    const [{ agent, environment, basis }] = stored;
    const latest = ofLatestSetups(stored);
    const members = sound(latest);
    const scored = known(members);
    const { yes, no, unknown } = rateOf(members.map((each) => outcomeOf(each, measure)));
    const clusters = clustersOf(
      scored,
      ({ task }) => task,
      (each) => Number(outcomeOf(each, measure)),
    );
    return {
      group,
      ownAgent: isOwn(agent) ? describeAgent(agent) : null,
      environment,
      basis,
      measure,
      arm,
      yes,
      no,
      unknown,
      runs: new Set(members.map(({ log, run }) => `${run} ${log}`)).size,
      superseded: stored.length - latest.length,
      flawed: latest.length - members.length,
      rate: yes + no > 0 ? yes / (yes + no) : null,
      interval: yes + no > 0 ? rateInterval(clusters) : null,
      bounds:
        members.length > 0 ? [yes / members.length, (yes + unknown) / members.length] : [0, 1],
      versusUnchanged: arm === 'unchanged' ? null : versus(scored, control, measure),
    };
  });
}

/** Neither environments nor versions of the user's own agent are ever mixed. */
function settingKey({ environment, agent }: RolloutRecord): string {
  return JSON.stringify([environment, isOwn(agent) && agent]);
}

function groupsOf(records: readonly RolloutRecord[]): [string, readonly RolloutRecord[]][] {
  const splits = [
    groupBy(records, ({ agent }) => `model ${agent.model}`),
    groupBy(records, ({ domain }) => `domain ${domain}`),
  ];
  return [['all', records], ...splits.flatMap((split) => (split.size > 1 ? [...split] : []))];
}

/** The share fixed, FECR and RR for each arm, micro-averaged, and by model and domain. Environments are never mixed. */
export function resultsOf(records: readonly RolloutRecord[]): ArmResult[] {
  return [...groupBy(records, settingKey).values()].flatMap((ofSetting) =>
    groupsOf(ofSetting).flatMap(([group, members]) =>
      MEASURES.flatMap((measure) => resultsOfMeasure(group, members, measure)),
    ),
  );
}

/**
 * The rows that are worth showing. The `fixed` rows need more than one run, since a single run's
 * conclusion has its own test. The other measures need a target edit or a grade.
 */
export function resultsToShow(records: readonly RolloutRecord[]): ArmResult[] {
  const rows = resultsOf(records);
  const tableOf = ({ group, ownAgent, environment }: ArmResult): string =>
    JSON.stringify([group, ownAgent, environment]);
  const pooled = new Set(
    rows.filter(({ measure, runs }) => measure === 'fixed' && runs > 1).map(tableOf),
  );
  const hasTask = records.some(
    ({ mistake, target, basis }) => !mistake || target !== undefined || basis === 'effect',
  );
  return rows.filter((row) => (row.measure === 'fixed' ? pooled.has(tableOf(row)) : hasTask));
}
