import { scanOffline } from '../scanners/annotations';
import { claimsScanner } from '../scanners/claims/claims';
import { reviewScanner } from '../scanners/review/review';
import { callsOf } from '../transcript/run';
import type { LoadedRun } from './loaded-run';
import type { Gap } from './summaries/not-checked';

function gapsOfQuickCheck({ run }: LoadedRun): Gap[] {
  const gaps: Gap[] = [];
  const claims = scanOffline(claimsScanner, run);
  if ('skipped' in claims) gaps.push({ kind: 'language' });
  else if (claims.result.unreadResults.length > 0) gaps.push({ kind: 'unreadable-results' });
  const guessed = callsOf(run).filter(({ kindIsGuess }) => kindIsGuess);
  const tools = [...new Set(guessed.map(({ name }) => name))];
  return [...gaps, ...tools.map((detail): Gap => ({ kind: 'unknown-tools', detail }))];
}

/** What neither the quick check nor a review has covered in a run. */
export function gapsOf(loaded: LoadedRun): Gap[] {
  const { review } = loaded.annotations;
  const gaps: Gap[] = [];
  if (loaded.hasGrownSinceReview) gaps.push({ kind: 'added-since-review' });
  if (loaded.needsNewExplanation) gaps.push({ kind: 'explanation-out-of-date' });
  if (review?.parts === undefined) {
    const detail = loaded.whySkipped(reviewScanner);
    let missing: Gap = {
      kind: loaded.judgeChoice.kind === 'offline' ? 'reviews-ignored' : 'no-review',
    };
    if (review) missing = { kind: 'earlier-review' };
    else if (loaded.hasOutOfDateReview()) missing = { kind: 'review-out-of-date' };
    if (detail !== undefined) missing = { kind: 'review-skipped', detail };
    return [missing, ...gaps, ...gapsOfQuickCheck(loaded)];
  }
  if (review.parts > 1) gaps.push({ kind: 'reviewed-in-parts' });
  if (review.dropped > 0) gaps.push({ kind: 'dropped-quotes' });
  return gaps;
}
