import { assessGolden, type GoldenAssessment } from '../compare/golden';
import { annotate } from '../scanners/annotations';
import type { RunRef } from '../transcript/refs';
import { nameOf, taskKeyOf, type Run, type RunName } from '../transcript/run';

/** More passing trials than this, in one log, add time and rarely give a better golden run. */
export const MOST_CANDIDATES = 12;
/**
 * At most this many other logs are searched for passing trials, since a folder may have a file for
 * each trial.
 */
export const MOST_SIBLING_LOGS = 12;

export interface GoldenChoice extends GoldenAssessment {
  ref: RunRef;
  name: RunName;
}

/** Keeps the candidates that are other runs of the same task, and sorts them best first. */
export function rankGoldens(
  home: RunRef,
  candidates: readonly RunRef[],
  runAt: (ref: RunRef) => Run,
): GoldenChoice[] {
  const run = runAt(home);
  const taskKey = taskKeyOf(run);
  const choices = candidates.flatMap((ref) => {
    const candidate = runAt(ref);
    const isSibling =
      ref.log === home.log
        ? ref.run !== home.run
        : taskKey !== undefined && taskKeyOf(candidate) === taskKey;
    return isSibling
      ? { ref, name: nameOf(candidate), ...assessGolden(annotate(candidate), run) }
      : [];
  });
  return choices.sort((a, b) => b.score - a.score);
}
