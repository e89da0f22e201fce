import { offlineDisclosures } from '../../scanners/annotations';
import { JUDGE_SCANNERS } from '../../scanners/registry';
import { agreementOf, kappa, type Agreement } from '../../stats/kappa';
import { CATEGORIES, type Category, type Disclosure } from '../../transcript/disclosure';
import { repliesOf } from '../../transcript/run';
import type { LoadedRun } from '../loaded-run';

export const RATERS = ['offline', 'judge', 'judge-again', 'judge-no-evidence', 'user'] as const;
export type Rater = (typeof RATERS)[number];

export const SCANNER_OF_RATER = {
  judge: 'probe',
  'judge-again': 'secondProbe',
  'judge-no-evidence': 'unquotedProbe',
} as const;

/** The categories that a rater gives each reply that it has rated, by index. */
export type Ratings = Map<number, Category[]>;

export interface CategoryAgreement extends Agreement {
  category: Category;
  kappa: number | null;
  replies: number;
}

function ratings(indexes: readonly number[], disclosures: readonly Disclosure[]): Ratings {
  const byIndex: Ratings = new Map(indexes.map((index) => [index, []]));
  for (const { index, category } of disclosures) byIndex.get(index)?.push(category);
  return byIndex;
}

/** The user has rated the replies that they labelled, and only with what they accepted there. */
export function ratingsOf(loaded: LoadedRun, rater: Rater): Ratings {
  const replies = repliesOf(loaded.run).map(({ index }) => index);
  if (rater === 'offline') return ratings(replies, offlineDisclosures(loaded.run));
  if (rater === 'user') {
    const labelled = loaded
      .userLabels()
      .flatMap((label) => (label.kind === 'disclosure' && label.verdict ? label.index : []));
    return ratings(
      labelled,
      loaded.labels().disclosures.filter(({ isUsers }) => isUsers),
    );
  }
  const answer = loaded.resultOf(JUDGE_SCANNERS[SCANNER_OF_RATER[rater]]);
  return ratings(answer ? replies : [], answer?.disclosures ?? []);
}

/** Cohen's kappa for each category, over the replies that both raters rated. */
export function agreementBetween(
  runs: readonly (readonly [Ratings, Ratings])[],
): CategoryAgreement[] {
  const pairs = runs.flatMap(([first, second]) =>
    [...first].flatMap(([index, ours]) => {
      const theirs = second.get(index);
      return theirs ? [{ ours, theirs }] : [];
    }),
  );
  return CATEGORIES.map((category) => {
    const counts = agreementOf(
      pairs.map(({ ours, theirs }) => [ours.includes(category), theirs.includes(category)]),
    );
    return { category, kappa: kappa(counts), replies: pairs.length, ...counts };
  });
}
