import { missingInformation, type MissingFact } from '../compare/missing-information';
import type { SourceRange } from '../formats/bytes/source-map';
import type { Damage } from '../formats/damage';
import type { Toolbox, ToolResult } from '../reroll/environments/environment';
import type { Observation } from '../reroll/results';
import type { Rollout } from '../reroll/rollout';
import type {} from '../rules/rule';
import { JUDGE_SCANNERS, type ScannerName } from '../scanners/registry';
import type { Scanner } from '../scanners/scanner';
import { ROLLOUTS, USER_LABELS, type UserLabel } from '../store/collections';
import type { Stored } from '../store/store';
import type { Labels } from '../transcript/disclosure';
import { groupBy } from '../transcript/group-by';
import { bodyOf, nameOf, type Run, type RunName } from '../transcript/run';
import type { Site } from '../transcript/site';
import { compare, type Comparison } from './comparison';
import { Desk, type Analysis, type Assignment, type CheckedRun, type Lens } from './desk';
import {
  annotate,
  rangedFindings,
  type AnnotatedDocument,
  type RangedFinding,
} from './documents/annotated-document';
import { packedAnalysis, packedContent } from './documents/views';
import type { Probe } from './dossier';
import { ratingsOf, type Rater, type Ratings } from './figures/agreement';
import type { Digest } from './figures/digest';
import type { LogSummary, RunEntry } from './figures/summary';
import type { GoldenChoice } from './goldens';
import type { OpenLog } from './open-log';
import { refKey, type Address, type RunRef } from './refs';
import { logOfRollouts } from './rerolls/exporting';
import { standing } from './rerolls/samples';
import { Roster } from './roster';
import { searchRun, type SearchHit } from './search';
import { Crew } from './threads/crew';
import { PAGE } from './threads/paging';
import { paired } from './threads/slices';
import type { Promised } from './threads/thread';

export type { Analysis, CheckedRun, Lens };

export interface Catalogue extends LogSummary {
  format: string;
  damage: Damage[];
}

export interface Request {
  ref: RunRef;
  lens: Lens;
}

/** Reads and analyses the logs of a study. It never writes. */
export class Analyst {
  private readonly desk = new Desk();
  private readonly crew: Crew;
  private readonly rosters = new WeakMap<OpenLog, Promise<Roster>>();

  constructor(workerScript: string) {
    this.crew = new Crew(this.desk, workerScript);
  }

  /** Indexes a log, afresh if it is open. Throws, saying what was found, if it is no log. */
  open(path: string, configPath: string | undefined): Promise<void> {
    return this.crew.open(path, configPath);
  }

  close(path: string): void {
    this.crew.close(path);
  }

  finish(): Promise<void> {
    return this.crew.dismiss();
  }

  async catalogue(path: string): Promise<Catalogue> {
    const { file } = this.desk.log(path);
    const { summary } = await this.roster(path);
    return { format: file.format.name, ...summary, damage: file.damage() };
  }

  /** A page of the runs that can be read. */
  async entries(path: string, from: number): Promise<RunEntry[]> {
    return (await this.roster(path)).entries.slice(from, from + PAGE);
  }

  run(address: Address): Run {
    return this.desk.run(address);
  }

  nameOf(address: Address): RunName {
    return nameOf(this.run(address));
  }

  /** The run with the review's word on which calls were edits and which failed. */
  reviewedRun(address: Address, probe: Probe): Run {
    return this.desk.dossier(address, probe).run;
  }

  runCount(path: string): number {
    return this.desk.log(path).file.runCount;
  }

  packedContent(address: Address, probe: Probe): string {
    return packedContent(this.desk.dossier(address, probe));
  }

  async packedAnalysis(address: Address, lens: Lens): Promise<string> {
    const analysis = await this.analyse(address, lens);
    return packedAnalysis(
      this.reviewedRun(address, lens.probe),
      analysis.golden && this.reviewedRun(analysis.golden.ref, lens.probe),
      analysis,
    );
  }

  search(text: string, refs: readonly RunRef[]): (SearchHit | null)[] {
    return refs.map((ref) => searchRun(this.run(ref), text) ?? null);
  }

  runKey({ log, run }: RunRef): string {
    return this.desk.log(log).keyOf(run);
  }

  labelKey({ log, run }: RunRef): string {
    return this.desk.log(log).keyOf(run, USER_LABELS);
  }

  /** Where in the log file each site stands. */
  locate(path: string, sites: (Site & { run: number })[]): (SourceRange | undefined)[] {
    return this.desk.log(path).file.locate(sites);
  }

  labels(address: Address, probe: Probe): Labels {
    return this.desk.dossier(address, probe).labels();
  }

  userLabels(ref: RunRef): UserLabel[] {
    return this.desk.dossier(ref, { kind: 'offline' }).userLabels();
  }

  ratings(ref: RunRef, probe: Probe, rater: Rater): Ratings {
    return ratingsOf(this.desk.dossier(ref, probe), rater);
  }

  /** With no model, whether any judge has scanned the run. */
  isScanned(ref: RunRef, name: ScannerName, model?: string): boolean {
    const scanner: Scanner = JUDGE_SCANNERS[name];
    return this.desk.dossier(ref, { kind: 'judge', model }).resultOf(scanner) !== undefined;
  }

  async goldens(ref: RunRef): Promise<GoldenChoice[]> {
    return this.desk.goldens(ref, await this.candidatesFor(ref));
  }

  async analyse(address: Address, lens: Lens): Promise<Analysis> {
    // Only a failed run has to wait for its log to be counted.
    const candidates =
      this.run(address).outcome === 'failed' ? await this.candidatesFor(address) : [];
    return this.desk.analyse({ ref: address, lens, candidates });
  }

  checks(requests: readonly Request[]): Promise<CheckedRun[]> {
    return this.byTask(requests, (desk, batch) => desk.checks(batch));
  }

  analyses(requests: readonly Request[]): Promise<Analysis[]> {
    return this.byTask(requests, (desk, batch) => desk.analyses(batch));
  }

  digests(requests: readonly Request[]): Promise<Digest[]> {
    return this.byTask(requests, (desk, batch) => desk.digests(batch));
  }

  compare(left: Address, right: Address, probe: Probe): Comparison {
    return compare(this.desk.dossier(left, probe), this.desk.dossier(right, probe));
  }

  /** The findings, placed in the run's text document. */
  async problems(
    address: Address,
    lens: Lens,
  ): Promise<{ findings: RangedFinding[] } & Pick<Analysis, 'golden' | 'reviewedBy'>> {
    const { findings, golden, reviewedBy } = await this.analyse(address, lens);
    const run = this.reviewedRun(address, lens.probe);
    const goldenRun = golden && this.reviewedRun(golden.ref, lens.probe);
    return { findings: rangedFindings(run, findings, goldenRun), golden, reviewedBy };
  }

  async document(address: Address, lens: Lens): Promise<AnnotatedDocument> {
    const { findings } = await this.problems(address, lens);
    const dossier = this.desk.dossier(address, lens.probe);
    return annotate(dossier.run, dossier.labels(), findings);
  }

  missingFacts(ref: RunRef, at: number, golden: RunRef, probe: Probe): MissingFact[] {
    const { desk } = this;
    return missingInformation(desk.dossier(ref, probe), at + 1, desk.dossier(golden, probe));
  }

  rollouts({ log, run }: RunRef): Stored<Rollout> {
    const { values, problems } = this.desk.log(log).stored(ROLLOUTS, run);
    return { values: standing(values), problems };
  }

  /** The rollouts of rerolls, and not the trials of experiments. */
  async observations(path: string): Promise<Observation[]> {
    const log = this.desk.log(path);
    const stored = (await this.storedRollouts(path)).filter(({ value }) => !value.variation);
    return stored.map(({ run, value }) => {
      const { task = `run ${run}`, domainName: domain = 'unknown' } = log.run(run);
      return {
        ...value,
        messages: undefined,
        log: path,
        run,
        domain,
        task: `${task} of ${domain}`,
      };
    });
  }

  async exportRollouts(path: string, ids: readonly string[]): Promise<object> {
    const [log, wanted] = [this.desk.log(path), new Set(ids)];
    const stored = (await this.storedRollouts(path)).filter(({ value }) => wanted.has(value.id));
    return logOfRollouts(
      log,
      stored.sort((a, b) => a.run - b.run || a.value.sample - b.value.sample),
    );
  }

  async inferredTools(path: string): Promise<Toolbox> {
    return (await this.replay(path)).inference.toolbox();
  }

  async recordedResult(path: string, keys: string[]): Promise<ToolResult | undefined> {
    const log = this.desk.log(path);
    const place = (await this.replay(path)).recordings.find(keys);
    const message = place && log.run(place.run).messages[place.index];
    return (
      message && { text: bodyOf(message), isError: message.answers?.result?.rejected ?? false }
    );
  }

  private roster(path: string): Promise<Roster> {
    const log = this.desk.log(path);
    const count = async (): Promise<Roster> => {
      const positions = Array.from({ length: log.file.runCount }, (_, position) => position);
      const found = await this.crew.share(positions, (desk, batch) => desk.entries(batch, path));
      log.checkUsable();
      // A helper's notes of damage stay with it, so what it could not read is tried here.
      return new Roster(
        positions.flatMap((position) => found[position] ?? log.entry(position) ?? []),
      );
    };
    const roster = this.rosters.get(log) ?? count();
    this.rosters.set(log, roster);
    return roster;
  }

  private async candidatesFor({ log: home, run }: RunRef): Promise<RunRef[]> {
    const task = (await this.roster(home)).taskOf(run);
    const candidates: RunRef[] = [];
    for (const log of new Set([home, ...this.desk.paths()])) {
      for (const position of (await this.roster(log)).passing(task))
        candidates.push({ log, run: position });
    }
    return candidates;
  }

  /** Takes a task's trials together, so that its golden runs are analysed once. */
  private async byTask<Result>(
    requests: readonly Request[],
    work: (desk: Desk | Promised<Desk>, batch: Assignment[]) => Promise<Result[]>,
  ): Promise<Result[]> {
    const assignments: (Assignment & { place: number })[] = [];
    for (const [place, request] of requests.entries())
      assignments.push({ ...request, place, candidates: await this.candidatesFor(request.ref) });
    const ordered = [
      ...groupBy(assignments, ({ place, candidates: [first] }) =>
        first ? refKey(first) : place,
      ).values(),
    ].flat();
    const shared = await this.crew.share(ordered, work);
    return paired(ordered, shared)
      .sort(([a], [b]) => a.place - b.place)
      .map(([, result]) => result);
  }

  private async storedRollouts(path: string): Promise<{ run: number; value: Rollout }[]> {
    const stored = await this.desk
      .log(path)
      .everyStored(ROLLOUTS, (await this.roster(path)).entries);
    return [...groupBy(stored, ({ run }) => run)].flatMap(([run, members]) =>
      standing(members.map(({ value }) => value)).map((value) => ({ run, value })),
    );
  }

  private async replay(path: string): ReturnType<OpenLog['replay']> {
    return this.desk.log(path).replay((await this.roster(path)).entries);
  }
}
