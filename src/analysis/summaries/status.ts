import { counted } from '../../transcript/text';
import type { RunSummary } from './run-summary';

export type ReviewState = 'not reviewed' | 'quick check only' | 'partly checked' | 'reviewed';

/** How fully a run has been checked. It is "quick check only" while the user ignores reviews. */
export function reviewStateOf({
  reviewedBy,
  notChecked,
}: Pick<RunSummary, 'reviewedBy' | 'notChecked'>): ReviewState {
  if (reviewedBy !== undefined) return notChecked.length > 0 ? 'partly checked' : 'reviewed';
  const isIgnored = notChecked.some(({ kind }) => kind === 'reviews-ignored');
  return isIgnored ? 'quick check only' : 'not reviewed';
}

/** As in `30 not reviewed, 2 partly checked`. */
export function describeCoverage(summaries: readonly RunSummary[]): string {
  const counts = new Map<ReviewState, number>();
  for (const state of summaries.map(reviewStateOf)) counts.set(state, (counts.get(state) ?? 0) + 1);
  if (counts.has('quick check only')) return 'quick check only';
  counts.delete('reviewed');
  return [...counts].map(([state, count]) => `${count} ${state}`).join(', ') || 'all reviewed';
}

/** What was found in some runs, always together with what was not checked. */
export function describeStatus(summaries: readonly RunSummary[]): string {
  const count = (test: (summary: RunSummary) => boolean): number => summaries.filter(test).length;
  const failed = count(({ outcome }) => outcome === 'failed');
  const graded = failed + count(({ outcome }) => outcome === 'passed');
  const flagged = count(({ findings }) => findings.length > 0);
  const runs = counted(summaries.length, 'run');
  const parts = [];
  if (failed > 0) parts.push(`${failed} of ${counted(graded, 'graded run')} failed`);
  // Problems are counted too if no run failed, or if fewer than half of the runs are graded.
  if (flagged > 0 && (failed === 0 || 2 * graded < summaries.length))
    parts.push(`Problems in ${flagged} of ${runs}`);
  if (parts.length === 0) parts.push(runs);
  return [...parts, describeCoverage(summaries)].join(' · ');
}
