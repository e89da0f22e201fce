import type { RunSummary } from '../analysis/summaries/run-summary';
import { PAGE } from '../api';
import { refKey, type RunRef } from '../transcript/refs';
import type { SummaryPage } from '../webview/protocol';

/**
 * The summaries that the analysis has made so far. They are also kept in order, so that a view can
 * read only the new ones.
 */
export class RunSummaries {
  private readonly byRun = new Map<string, RunSummary>();
  private changes: SummaryPage['entries'] = [];
  private generation = 0;

  get size(): number {
    return this.byRun.size;
  }

  get(ref: RunRef): RunSummary | undefined {
    return this.byRun.get(refKey(ref));
  }

  all(): RunSummary[] {
    return [...this.byRun.values()];
  }

  set(ref: RunRef, summary: RunSummary): void {
    this.byRun.set(refKey(ref), summary);
    this.changes.push([refKey(ref), summary]);
  }

  clear(): void {
    this.byRun.clear();
    this.changes = [];
    this.generation++;
  }

  /** The page after the first `read` entries, or the first page if the summaries were cleared since. */
  since(generation: number, read: number): SummaryPage {
    const from = generation === this.generation ? read : 0;
    return { generation: this.generation, entries: this.changes.slice(from, from + PAGE / 2) };
  }
}
