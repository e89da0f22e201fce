import { scanOffline } from '../scanners/annotations';
import { claimsScanner } from '../scanners/claims/claims';
import { reviewScanner } from '../scanners/review/review';
import { callsOf } from '../transcript/run';
import type { Dossier } from './dossier';
import type { Gap } from './figures/not-checked';

function gapsOfQuickCheck({ run }: Dossier): Gap[] {
  const gaps: Gap[] = [];
  const claims = scanOffline(claimsScanner, run);
  if ('skipped' in claims) gaps.push({ kind: 'language' });
  else if (claims.result.unreadResults.length > 0) gaps.push({ kind: 'unreadable-results' });
  const guessed = callsOf(run).filter(({ kindIsGuess }) => kindIsGuess);
  const tools = [...new Set(guessed.map(({ name }) => name))];
  return [...gaps, ...tools.map((detail): Gap => ({ kind: 'unknown-tools', detail }))];
}

/** What neither the quick check nor a review has covered in a run. */
export function gapsOf(dossier: Dossier): Gap[] {
  const { review } = dossier.annotations;
  if (review?.parts === undefined) {
    const detail = dossier.whySkipped(reviewScanner);
    let missing: Gap = { kind: dossier.probe.kind === 'offline' ? 'reviews-ignored' : 'no-review' };
    if (review) missing = { kind: 'earlier-review' };
    if (detail !== undefined) missing = { kind: 'review-skipped', detail };
    return [missing, ...gapsOfQuickCheck(dossier)];
  }
  const gaps: Gap[] = [];
  if (review.parts > 1) gaps.push({ kind: 'reviewed-in-parts' });
  if (review.dropped > 0) gaps.push({ kind: 'dropped-quotes' });
  return gaps;
}
