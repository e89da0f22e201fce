import { setTimeout } from 'node:timers/promises';
import type { Damage } from '../formats/damage';
import type { Digest } from '../study/figures/digest';
import type { Gap } from '../study/figures/not-checked';
import type { RunEntry } from '../study/figures/summary';
import type { RunRef } from '../study/refs';
import { entriesOf } from '../study/study';
import { chunksOf, paired } from '../study/threads/slices';
import { groupBy } from '../transcript/group-by';
import { MANY_RUNS } from '../webview/protocol';
import type { LogSession } from './log-session';

const RUNS_AT_ONCE = 128;
const ANNOUNCE_MILLISECONDS = 1000;
/** An editor that is still drawing its first run needs the processor more than this pass does. */
const HEAD_START_MILLISECONDS = 1500;

export interface SurveyListener {
  onRun(ref: RunRef, entry: RunEntry, digest: Digest): Promise<void>;
  onLog(log: string, damage: Damage[], gapsOfRuns: Gap[][]): void;
}

/** One pass over all of a session's runs, which fills its book of digests. */
export class Survey {
  private readonly cancellation = new AbortController();
  readonly signal = this.cancellation.signal;
  /** By log, then by task. A run that names no task is a task of its own. */
  private readonly trials = new Map<string, Map<string | number, RunEntry[]>>();
  private announced = Date.now();

  constructor(
    private readonly session: LogSession,
    private readonly listener: SurveyListener,
  ) {}

  async run(): Promise<void> {
    const study = await this.session.study();
    if ((await study.runCount(this.session.path)) > MANY_RUNS)
      await setTimeout(HEAD_START_MILLISECONDS, undefined, { signal: this.signal });
    for (const log of this.session.logs) {
      const byTask = groupBy(await entriesOf(study, log), ({ task, position }) => task ?? position);
      this.trials.set(log, byTask);
      const entries = [...byTask.values()].flat();
      await this.digest(log, entries);
      const { damage } = await study.catalogue(log);
      this.signal.throwIfAborted();
      const gapsOfRuns = entries.map(
        ({ position }) => this.session.digests.get({ log, run: position })?.notChecked ?? [],
      );
      this.listener.onLog(log, damage, gapsOfRuns);
    }
    this.session.announce('digests');
  }

  /** A label on one run bears only on the trials of its task. */
  async revisit(ref: RunRef): Promise<void> {
    const { task } = await (await this.session.study()).nameOf(ref);
    for (const [log, byTask] of this.trials)
      await this.digest(log, byTask.get(task ?? ref.run) ?? []);
    this.session.announce('digests');
  }

  cancel(): void {
    this.cancellation.abort();
  }

  private async digest(log: string, entries: readonly RunEntry[]): Promise<void> {
    const { session } = this;
    const study = await session.study();
    for (const page of chunksOf(entries, RUNS_AT_ONCE)) {
      const refTo = ({ position }: RunEntry): RunRef => ({ log, run: position });
      const requests = page.map(refTo).map((ref) => ({ ref, lens: session.lensOn(ref) }));
      for (const [entry, digest] of paired(page, await study.digests(requests))) {
        this.signal.throwIfAborted();
        session.digests.set(refTo(entry), digest);
        await this.listener.onRun(refTo(entry), entry, digest);
      }
      // Each announcement costs the view a pass over its rows.
      const pause = ANNOUNCE_MILLISECONDS * Math.max(1, entries.length / 10_000);
      if (Date.now() - this.announced < pause) continue;
      session.announce('digests');
      this.announced = Date.now();
    }
  }
}
