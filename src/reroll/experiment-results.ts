import { pairedDifference, type Difference } from '../stats/clustered';
import { groupBy } from '../transcript/group-by';
import { counted } from '../transcript/text';
import { describeDifference } from './describe-results';
import { outOf } from './headline';
import { repeatsOf, type Repeats } from './repeats';
import type { RolloutRecord } from './results';
import { describeAgent } from './rollout';
import { describeRate, latestOf, rateOf, type Rate } from './tally';

const BASELINE = 'baseline';

export interface VariantResult {
  variant: string;
  /** The ids of its trials. */
  ids: string[];
  tasks: number;
  passed: Rate;
  /** Null unless the trials were scored against the findings of an ungraded log. */
  repeats: Repeats | null;
  /** The gain in trials that pass or, with no grade, that are fixed, on the tasks that both have scored. */
  versusBaseline: Difference | null;
}

/** The variants of one log that the same agent played in the same environment. */
export interface ExperimentResult {
  log: string;
  agent: string;
  environment: string;
  variants: VariantResult[];
}

function passShares(trials: readonly RolloutRecord[]): Map<string, number> {
  const graded = groupBy(
    trials.filter(({ recovered, fixed }) => (recovered ?? fixed) !== null),
    ({ task }) => task,
  );
  return new Map(
    [...graded].map(([task, members]) => [
      task,
      members.filter(({ recovered, fixed }) => recovered ?? fixed).length / members.length,
    ]),
  );
}

function versus(
  trials: readonly RolloutRecord[],
  baseline: readonly RolloutRecord[],
): Difference | null {
  const before = passShares(baseline);
  const gains = [...passShares(trials)].flatMap(([task, share]) => {
    const was = before.get(task);
    return was === undefined ? [] : { sum: share - was, count: 1 };
  });
  return gains.length > 0 ? pairedDifference(gains) : null;
}

function variantsOf(trials: readonly RolloutRecord[]): VariantResult[] {
  const oldestFirst = trials.toSorted((a, b) => a.createdAt.localeCompare(b.createdAt));
  const byName = groupBy(oldestFirst, ({ variation }) => variation?.name ?? '');
  const baselines = groupBy(byName.get(BASELINE) ?? [], ({ user }) => JSON.stringify(user));
  const names = [...byName.keys()].sort(
    (a, b) => Number(b === BASELINE) - Number(a === BASELINE) || a.localeCompare(b),
  );
  return names.flatMap((name) => {
    // A variant is split into versions if its prompt file was edited, or another model played the
    // user.
    const versions = groupBy(byName.get(name) ?? [], ({ variation, user }) =>
      JSON.stringify([variation, user]),
    );
    return [...versions.values()].map((members, version) => {
      const baseline =
        baselines.get(JSON.stringify(members[0].user)) ?? [...baselines.values()].at(-1);
      return {
        variant: version === 0 ? name : `${name} (version ${version + 1})`,
        ids: members.map(({ id }) => id),
        tasks: new Set(members.map(({ task }) => task)).size,
        passed: rateOf(members.map(({ recovered }) => recovered)),
        repeats: repeatsOf(members),
        versusBaseline: baseline && name !== BASELINE ? versus(members, baseline) : null,
      };
    });
  });
}

/** If a task's brief was edited, keeps only the trials of its latest brief. */
function ofLatestBriefs(trials: readonly RolloutRecord[]): RolloutRecord[] {
  return [...groupBy(trials, ({ run }) => run).values()].flatMap((ofRun) => {
    const latest = latestOf(ofRun);
    return ofRun.filter(({ brief }) => brief === latest.brief);
  });
}

/** Sums up stored trials by variant. Agents and environments are never mixed. */
export function experimentsOf(trials: readonly RolloutRecord[]): ExperimentResult[] {
  const bySetting = groupBy(trials, ({ log, agent, environment, tools, mistake }) =>
    JSON.stringify([log, agent, environment, tools, mistake !== undefined]),
  );
  return [...bySetting.values()].map((members) => {
    const [{ log, agent, environment }] = members;
    return {
      log,
      agent: describeAgent(agent),
      environment,
      variants: variantsOf(ofLatestBriefs(members)),
    };
  });
}

export function describeExperiment({ agent, environment, variants }: ExperimentResult): string {
  const isGraded = variants.some(({ passed, repeats }) => repeats ?? passed.yes + passed.no > 0);
  const hint =
    isGraded || environment === 'live' ? '' : ' Only the live environment can grade a trial.';
  return `${agent} played the agent, in the ${environment} environment.${hint}`;
}

/** How often each variant repeated the findings, as a sentence. Undefined if that was not scored. */
export function headlineOfExperiment({ variants }: ExperimentResult): string | undefined {
  const clauses = variants.flatMap(({ variant, repeats }) => {
    if (!repeats) return [];
    const undone = repeats.gaveUp > 0 ? `, and ${repeats.gaveUp} left the request undone` : '';
    return `${variant}, ${outOf(repeats.repeated)}${undone}`;
  });
  return clauses.length > 0 ? `Trials that repeated a finding: ${clauses.join('; ')}.` : undefined;
}

function describeRepeats({ repeated, byRule }: Repeats): Record<string, string> {
  const rules = Object.entries(byRule).map(([rule, rate]) => `${rule} ${describeRate(rate)}`);
  return { 'Repeated a finding': describeRate(repeated), 'By rule': rules.join('; ') };
}

/** A variant's cells in a table, by the title of each column. */
export function describeVariant({
  ids,
  tasks,
  passed,
  repeats,
  versusBaseline,
}: VariantResult): Record<string, string> {
  return {
    Trials: `${ids.length}, of ${counted(tasks, 'task')}`,
    ...(repeats ? describeRepeats(repeats) : { Passed: describeRate(passed) }),
    [repeats ? 'Fixed, against the baseline' : 'Against the baseline']: versusBaseline
      ? describeDifference(versusBaseline)
      : '—',
  };
}
