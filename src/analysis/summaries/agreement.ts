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

/** Whether a reply has each category. A category is absent if the rater gave no answer on it. */
type Rating = Partial<Record<Category, boolean>>;

/** A rater's rating of each reply that it has rated, by index. */
export type Ratings = Map<number, Rating>;

export interface CategoryAgreement extends Agreement {
  category: Category;
  kappa: number | null;
  replies: number;
  /** Replies that are not counted, because the user neither confirmed nor rejected their highlight of this category. */
  leftOut: number;
}

function ratings(indexes: readonly number[], disclosures: readonly Disclosure[]): Ratings {
  const none = Object.fromEntries(CATEGORIES.map((category) => [category, false]));
  const byIndex: Ratings = new Map(indexes.map((index) => [index, { ...none }]));
  for (const { index, category } of disclosures) {
    const rating = byIndex.get(index);
    if (rating) rating[category] = true;
  }
  return byIndex;
}

function repliesMarkedByUser(loaded: LoadedRun): number[] {
  return loaded
    .userLabels()
    .flatMap((label) => (label.kind === 'disclosure' && label.verdict ? label.index : []));
}

/**
 * The user's ratings cover only the replies in which they changed a mark. A mark that they left
 * alone counts as no answer.
 */
function userRatings(loaded: LoadedRun): Ratings {
  const { disclosures } = loaded.labels();
  const byIndex = ratings(
    repliesMarkedByUser(loaded),
    disclosures.filter(({ isUsers }) => isUsers),
  );
  for (const { index, category } of disclosures) {
    const rating = byIndex.get(index);
    if (rating?.[category] === false) rating[category] = undefined;
  }
  return byIndex;
}

/** Who has marked the run, besides the offline probe, which marks every run. */
export function ratersOf(loaded: LoadedRun): Rater[] {
  const raters: Rater[] = loaded.labels().judge === undefined ? [] : ['judge'];
  return repliesMarkedByUser(loaded).length > 0 ? [...raters, 'user'] : raters;
}

export function ratingsOf(loaded: LoadedRun, rater: Rater): Ratings {
  if (rater === 'user') return userRatings(loaded);
  const replies = repliesOf(loaded.run).map(({ index }) => index);
  if (rater === 'offline') return ratings(replies, offlineDisclosures(loaded.run));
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
    const answers = pairs.flatMap(({ ours, theirs }): [boolean, boolean][] => {
      const [first, second] = [ours[category], theirs[category]];
      return first === undefined || second === undefined ? [] : [[first, second]];
    });
    const counts = agreementOf(answers);
    const leftOut = pairs.length - answers.length;
    return { category, kappa: kappa(counts), replies: answers.length, leftOut, ...counts };
  });
}
