import { groupBy } from '../../transcript/group-by';
import type { Source } from '../../transcript/source';
import type { Verdict } from '../user-labels';

/** A finding that the user has accepted or dismissed. */
export interface GivenVerdict {
  rule: string;
  title: string;
  source: Source;
  verdict: Verdict;
}

export interface VerdictTally extends Omit<GivenVerdict, 'verdict'> {
  accepted: number;
  dismissed: number;
}

/** How often the user agreed with each rule's findings, the most often dismissed first. */
export function tallyVerdicts(runs: readonly { verdicts: GivenVerdict[] }[]): VerdictTally[] {
  const groups = groupBy(
    runs.flatMap(({ verdicts }) => verdicts),
    ({ rule, source }) => `${rule} ${source}`,
  );
  return [...groups.values()]
    .map((members) => {
      const [{ rule, title, source }] = members;
      const accepted = members.filter(({ verdict }) => verdict === 'accepted').length;
      return { rule, title, source, accepted, dismissed: members.length - accepted };
    })
    .sort((a, b) => b.dismissed - a.dismissed);
}
