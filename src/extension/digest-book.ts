import type { Digest } from '../study/figures/digest';
import { refKey, type RunRef } from '../study/refs';
import { PAGE } from '../study/threads/paging';
import type { DigestPage } from '../webview/protocol';

/** The digests of a session's runs, as far as the analysis has come. A view reads only what is new. */
export class DigestBook {
  private readonly byRun = new Map<string, Digest>();
  private journal: DigestPage['news'] = [];
  private edition = 0;

  get size(): number {
    return this.byRun.size;
  }

  get(ref: RunRef): Digest | undefined {
    return this.byRun.get(refKey(ref));
  }

  all(): Digest[] {
    return [...this.byRun.values()];
  }

  set(ref: RunRef, digest: Digest): void {
    this.byRun.set(refKey(ref), digest);
    this.journal.push([refKey(ref), digest]);
  }

  clear(): void {
    this.byRun.clear();
    this.journal = [];
    this.edition++;
  }

  /** What follows the first `read` entries of an edition, or the start of a later one. */
  since(edition: number, read: number): DigestPage {
    const from = edition === this.edition ? read : 0;
    return { edition: this.edition, news: this.journal.slice(from, from + PAGE / 2) };
  }
}
