import { groupBy } from '../transcript/group-by';
import type { Verdict } from './mistake';
import { rateOf, type Rate, type Scored } from './tally';

/** How often some trials repeated the findings of their logged runs. */
export interface Repeats {
  /** `yes` counts the trials that repeated at least one finding. */
  repeated: Rate;
  /** Trials that avoided the findings only by leaving the request undone. */
  gaveUp: number;
  /** The rate for each rule, counting findings and not trials. */
  byRule: Record<string, Rate>;
}

function isRepeated(verdict: Verdict = 'unknown'): boolean | null {
  return verdict === 'unknown' ? null : verdict === 'repeated';
}

function ratesByRule(trials: readonly Scored[]): Repeats['byRule'] {
  const verdicts = trials.flatMap(({ mistake, score }) => {
    const findings = mistake?.kind === 'findings' ? mistake.findings : [];
    return findings.map(({ rule = '' }, position) => ({
      rule,
      repeated: isRepeated(score?.byFinding?.[position]),
    }));
  });
  const rates = [...groupBy(verdicts, ({ rule }) => rule)].map(
    ([rule, members]) => [rule, rateOf(members.map(({ repeated }) => repeated))] as const,
  );
  return Object.fromEntries(rates.sort(([a], [b]) => a.localeCompare(b)));
}

/** Null if none of the trials was played to test a finding. */
export function repeatsOf(all: readonly Scored[]): Repeats | null {
  const trials = all.filter(({ mistake }) => mistake);
  if (trials.length === 0) return null;
  return {
    repeated: rateOf(trials.map(({ score }) => isRepeated(score?.verdict))),
    gaveUp: trials.filter(({ score }) => score?.verdict === 'gave-up').length,
    byRule: ratesByRule(trials),
  };
}
