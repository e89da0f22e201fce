import type { Category } from '../../transcript/disclosure';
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

/** A disclosure mark that the user has made, accepted or rejected. */
export interface MarkVerdict {
  category: Category;
  verdict: Verdict;
}

export interface MarkTally {
  category: Category;
  accepted: number;
  rejected: number;
}

/**
 * Counts the user's verdicts on individual marks. Kappa counts whole replies, so it misses a
 * rejected mark in a reply that has another of the same category.
 */
export function tallyMarks(runs: readonly { markVerdicts: MarkVerdict[] }[]): MarkTally[] {
  const groups = groupBy(
    runs.flatMap(({ markVerdicts }) => markVerdicts),
    ({ category }) => category,
  );
  return [...groups].map(([category, members]) => {
    const accepted = members.filter(({ verdict }) => verdict === 'accepted').length;
    return { category, accepted, rejected: members.length - accepted };
  });
}
