import type { Outcome } from '../../transcript/run';

/** Each outcome has its own shape in a chart, so that colour is never the only cue. */
export const OUTCOME_MARKS: Record<Outcome, string> = {
  passed: '✓',
  failed: '×',
  crashed: '!',
  ungraded: '○',
};

/** The legend for the outcomes that a chart shows, as in `✓ passed, × failed`. */
export function describeMarks(shown: readonly { entry: { outcome: Outcome } }[]): string {
  return (Object.keys(OUTCOME_MARKS) as Outcome[])
    .filter((outcome) => shown.some(({ entry }) => entry.outcome === outcome))
    .map(
      (outcome) =>
        `${OUTCOME_MARKS[outcome]}\u00a0${outcome === 'ungraded' ? 'not graded' : outcome}`,
    )
    .join(', ');
}
