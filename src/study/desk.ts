import type { Index } from '../formats/log-file';
import { runOfRollout } from '../reroll/rollout';
import type { RuleSettings } from '../rules/registry';
import { ROLLOUTS } from '../store/collections';
import type { Run } from '../transcript/run';
import { check, conclude, type Check, type Conclusions } from './analysis';
import { readConfig } from './config';
import { Dossier, type Probe, type ShelfReader } from './dossier';
import { digestOf, type Digest } from './figures/digest';
import type { RunEntry } from './figures/summary';
import { rankGoldens, type GoldenChoice } from './goldens';
import { OpenLog } from './open-log';
import { refKey, refOf, type Address, type RunRef } from './refs';
import { inSlices } from './threads/slices';

/** The choices that an analysis depends on. */
export interface Lens {
  probe: Probe;
  /** In place of the best golden run. */
  golden?: RunRef | undefined;
}

interface Goldens {
  /** Every candidate, best first. */
  goldens: GoldenChoice[];
  /** The one that the findings rest on. */
  golden: GoldenChoice | undefined;
}

export type Analysis = Conclusions & Goldens;
export type CheckedRun = Check & Goldens;

/** All that is needed to analyse a run without a catalogue of its log. */
export interface Assignment {
  ref: Address;
  lens: Lens;
  /** The passing runs with its task's id. */
  candidates: RunRef[];
}

const NOTHING_STORED: ShelfReader = () => ({ values: [], problems: [] });

/** The work on single runs, which any thread can do once it has the logs open. */
export class Desk {
  private readonly logs = new Map<string, OpenLog>();

  /** Indexes a log, afresh if it is open. Throws if it is no log. */
  async open(path: string, configPath: string | undefined, index?: Index): Promise<void> {
    const log = await OpenLog.open(path, readConfig(configPath), index);
    this.close(path);
    this.logs.set(path, log);
  }

  close(path: string): void {
    this.logs.get(path)?.close();
    this.logs.delete(path);
  }

  paths(): string[] {
    return [...this.logs.keys()];
  }

  log(path: string): OpenLog {
    const log = this.logs.get(path);
    if (!log) throw new Error('The log is not open.');
    return log;
  }

  run({ log: path, run: position, rollout: id }: Address): Run {
    const log = this.log(path);
    const run = log.run(position);
    if (id === undefined) return run;
    const rollout = log.stored(ROLLOUTS, position).values.find((each) => each.id === id);
    if (!rollout) throw new Error('That rollout is no longer stored beside the log.');
    return runOfRollout(run, rollout);
  }

  dossier(address: Address, probe: Probe): Dossier {
    const reader: ShelfReader = (shelf) => this.log(address.log).stored(shelf, address.run);
    return new Dossier(
      this.run(address),
      probe,
      address.rollout === undefined ? reader : NOTHING_STORED,
    );
  }

  goldens(ref: RunRef, candidates: readonly RunRef[]): GoldenChoice[] {
    return rankGoldens(ref, candidates, (each) => this.run(each));
  }

  analyse(assignment: Assignment): Analysis {
    return this.againstGolden(assignment, conclude);
  }

  entries(positions: readonly number[], path: string): (RunEntry | undefined)[] {
    const log = this.log(path);
    log.checkUsable();
    return positions.map((position) => log.entry(position));
  }

  checks(assignments: readonly Assignment[]): Promise<CheckedRun[]> {
    return inSlices(assignments, (assignment) => this.againstGolden(assignment, check));
  }

  analyses(assignments: readonly Assignment[]): Promise<Analysis[]> {
    return inSlices(assignments, (assignment) => this.analyse(assignment));
  }

  digests(assignments: readonly Assignment[]): Promise<Digest[]> {
    return inSlices(assignments, (assignment) => {
      const dossier = this.dossier(assignment.ref, assignment.lens.probe);
      return digestOf(
        this.run(assignment.ref),
        dossier.run,
        dossier.labels(),
        this.analyse(assignment),
      );
    });
  }

  private againstGolden<Result>(
    { ref, lens: { probe, golden: chosen }, candidates }: Assignment,
    work: (dossier: Dossier, golden: Dossier | undefined, rules: RuleSettings) => Result,
  ): Result & Goldens {
    const dossier = this.dossier(ref, probe);
    const goldens = dossier.run.outcome === 'failed' ? this.goldens(refOf(ref), candidates) : [];
    const golden =
      goldens.find((each) => chosen && refKey(each.ref) === refKey(chosen)) ?? goldens[0];
    const { rules } = this.log(ref.log).config;
    return { ...work(dossier, golden && this.dossier(golden.ref, probe), rules), goldens, golden };
  }
}
