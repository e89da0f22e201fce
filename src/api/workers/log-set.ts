import {
  checkAndExplain,
  checkRun,
  type Analysis,
  type AnalysisOptions,
  type CheckedRun,
  type Goldens,
} from '../../analysis/analyse';
import { compare, type Comparison } from '../../analysis/comparison';
import type { Config } from '../../analysis/config';
import { rankGoldens, type GoldenChoice } from '../../analysis/goldens';
import { LoadedRun, type JudgeChoice } from '../../analysis/loaded-run';
import { OpenLog, type LoggedEntry } from '../../analysis/open-log';
import { readConfig, type ConfigSource } from '../../analysis/read-config';
import { inSlices } from '../../analysis/slices';
import { summariseRun, type RunSummary } from '../../analysis/summaries/run-summary';
import type { Index } from '../../formats/log-file';
import { runOfRollout } from '../../reroll/rollout';
import { ROLLOUTS } from '../../reroll/stored-rollouts';
import { withReviewedTools } from '../../scanners/review/reviewed-calls';
import { nothingStored } from '../../store/store';
import type { Labels } from '../../transcript/disclosure';
import { originsOf, type Origin } from '../../transcript/origins';
import { refKey, refOf, type RunAddress, type RunRef } from '../../transcript/refs';
import type { Run } from '../../transcript/run';

/** All that is needed to analyse a run on a thread that has not indexed its log. */
export interface AnalysisJob {
  ref: RunAddress;
  options: AnalysisOptions;
  /** The passing runs with its task's id. */
  candidates: RunRef[];
}

/** These take seconds to find in a very long run, so an editor asks for them after the run's text. */
export interface Highlights {
  labels: Labels;
  origins: Origin[];
}

/** The logs that one thread has open, and the work that it can do on their runs. */
export class LogSet {
  /** Changes whenever a log is opened or closed. */
  version = 0;
  private readonly logs = new Map<string, OpenLog>();

  /** Opens or reopens a log. Throws if the file is not a log. */
  async open(path: string, config: ConfigSource, index?: Index): Promise<void> {
    const log = await OpenLog.open(path, readConfig(config), index);
    this.close(path);
    this.logs.set(path, log);
  }

  close(path: string): void {
    this.logs.get(path)?.close();
    this.logs.delete(path);
    this.version++;
  }

  paths(): string[] {
    return [...this.logs.keys()];
  }

  log(path: string): OpenLog {
    const log = this.logs.get(path);
    if (!log) throw new Error('The log is not open.');
    return log;
  }

  run(address: RunAddress): Run {
    return this.continued(this.log(address.log).run(address.run), address);
  }

  load(address: RunAddress, judgeChoice: JudgeChoice): LoadedRun {
    const log = this.log(address.log);
    const stored = log.resultsOf(address.run);
    const logged = new LoadedRun(log.run(address.run), judgeChoice, stored);
    if (address.rollout === undefined) return logged;
    // A rollout was played with the tool kinds of its run's review, but has no review of its own.
    const played = this.continued(withReviewedTools(logged.run), address);
    return new LoadedRun(played, judgeChoice, { ...stored, read: nothingStored });
  }

  highlights(address: RunAddress, judgeChoice: JudgeChoice): Highlights {
    const loaded = this.load(address, judgeChoice);
    return { labels: loaded.labels(), origins: originsOf(loaded.run) };
  }

  compare(left: RunAddress, right: RunAddress, judgeChoice: JudgeChoice): Comparison {
    return compare(this.load(left, judgeChoice), this.load(right, judgeChoice));
  }

  goldens(ref: RunRef, candidates: readonly RunRef[]): GoldenChoice[] {
    return rankGoldens(ref, candidates, (each) => this.run(each));
  }

  analyse(job: AnalysisJob): Analysis {
    return this.againstGolden(job, checkAndExplain);
  }

  entries(positions: readonly number[], path: string): (LoggedEntry | undefined)[] {
    const log = this.log(path);
    log.checkUsable();
    return positions.map((position) => log.loggedEntry(position));
  }

  checks(jobs: readonly AnalysisJob[]): Promise<CheckedRun[]> {
    return inSlices(jobs, (job) => this.againstGolden(job, checkRun));
  }

  analyses(jobs: readonly AnalysisJob[]): Promise<Analysis[]> {
    return inSlices(jobs, (job) => this.analyse(job));
  }

  summaries(jobs: readonly AnalysisJob[]): Promise<RunSummary[]> {
    return inSlices(jobs, (job) => {
      const loaded = this.load(job.ref, job.options.judgeChoice);
      return summariseRun(this.run(job.ref), loaded, this.analyse(job));
    });
  }

  /** The address's rollout as a run, or the run itself if the address names none. */
  private continued(run: Run, { log, run: position, rollout: id }: RunAddress): Run {
    if (id === undefined) return run;
    const rollout = this.log(log)
      .stored(ROLLOUTS, position)
      .values.find((each) => each.id === id);
    if (!rollout) throw new Error('That rollout is no longer stored beside the log.');
    return runOfRollout(run, rollout);
  }

  private againstGolden<Result>(
    { ref, options: { judgeChoice, golden: chosen }, candidates }: AnalysisJob,
    work: (loaded: LoadedRun, golden: LoadedRun | undefined, config: Config) => Result,
  ): Result & Goldens {
    const loaded = this.load(ref, judgeChoice);
    const goldens = loaded.run.outcome === 'failed' ? this.goldens(refOf(ref), candidates) : [];
    const golden =
      goldens.find((each) => chosen && refKey(each.ref) === refKey(chosen)) ?? goldens[0];
    const { config } = this.log(ref.log);
    return {
      ...work(loaded, golden && this.load(golden.ref, judgeChoice), config),
      goldens,
      golden,
    };
  }
}
