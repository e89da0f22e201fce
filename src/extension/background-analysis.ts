import type { RunEntry } from '../analysis/summaries/log-summary';
import type { Gap } from '../analysis/summaries/not-checked';
import type { RunSummary } from '../analysis/summaries/run-summary';
import { entriesOf, inSlices } from '../api';
import type { Damage } from '../formats/damage';
import { groupBy } from '../transcript/group-by';
import { chunksOf, paired } from '../transcript/lists';
import type { RunRef } from '../transcript/refs';
import type { LogSession } from './log-session';

const RUNS_AT_ONCE = 128;
const ANNOUNCE_MILLISECONDS = 1000;

export interface AnalysisListener {
  onRun(ref: RunRef, entry: RunEntry, summary: RunSummary): Promise<void>;
  onLog(log: string, damage: Damage[], gapsOfRuns: Gap[][]): void;
}

/** One pass over all of a session's runs, which stores a summary of each in the session. */
export class BackgroundAnalysis {
  private readonly cancellation = new AbortController();
  readonly signal = this.cancellation.signal;
  /** By log, then by task. A run that names no task is a task of its own. */
  private readonly trials = new Map<string, Map<string | number, RunEntry[]>>();
  private announced = Date.now();

  constructor(
    private readonly session: LogSession,
    private readonly listener: AnalysisListener,
  ) {}

  async run(): Promise<void> {
    const service = await this.session.service();
    const { logs } = this.session;
    for (const log of logs) {
      const byTask = groupBy(
        await entriesOf(service, log),
        ({ task, position }) => task ?? position,
      );
      this.trials.set(log, byTask);
      const entries = [...byTask.values()].flat();
      await this.summarise(log, entries);
      const gapsOfRuns = await inSlices(
        entries,
        ({ position }) => this.session.summaries.get({ log, run: position })?.notChecked ?? [],
      );
      const { damage } = await service.info(log);
      this.signal.throwIfAborted();
      this.listener.onLog(log, damage, gapsOfRuns);
    }
    this.session.announce('summaries');
  }

  /** A label on one run affects only the trials of its task, so only those are analysed again. */
  async reanalyse(ref: RunRef): Promise<void> {
    const { task } = await (await this.session.service()).nameOf(ref);
    for (const [log, byTask] of this.trials)
      await this.summarise(log, byTask.get(task ?? ref.run) ?? []);
    this.session.announce('summaries');
  }

  cancel(): void {
    this.cancellation.abort();
  }

  private async summarise(log: string, entries: readonly RunEntry[]): Promise<void> {
    const { session } = this;
    const service = await session.service();
    for (const page of chunksOf(entries, RUNS_AT_ONCE)) {
      const refTo = ({ position }: RunEntry): RunRef => ({ log, run: position });
      const requests = page.map(refTo).map((ref) => ({ ref, options: session.optionsFor(ref) }));
      for (const [entry, summary] of paired(page, await service.summaries(requests))) {
        this.signal.throwIfAborted();
        session.summaries.set(refTo(entry), summary);
        await this.listener.onRun(refTo(entry), entry, summary);
      }
      // The view goes over all of its rows at each announcement, so larger logs are announced less
      // often.
      const pause = ANNOUNCE_MILLISECONDS * Math.max(1, entries.length / 10_000);
      if (Date.now() - this.announced < pause) continue;
      session.announce('summaries');
      this.announced = Date.now();
    }
  }
}
