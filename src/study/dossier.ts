import {
  annotate,
  offlineDisclosures,
  type AnnotatedRun,
  type Annotations,
} from '../scanners/annotations';
import { judgeProbe } from '../scanners/judge-probe';
import { reviewScanner } from '../scanners/review/review';
import { withReviewedCalls } from '../scanners/review/reviewed-calls';
import type { Scanner } from '../scanners/scanner';
import { USER_FACTS, USER_LABELS, type UserLabel } from '../store/collections';
import { EARLIER_BELIEFS, EARLIER_EXPLANATIONS, reviewFromEarlier } from '../store/earlier-reviews';
import { resultsOfScanner, SKIPPED_SCANS, type Stamp } from '../store/scan-results';
import type { Shelf, Stored } from '../store/store';
import type { Labels } from '../transcript/disclosure';
import type { Run } from '../transcript/run';
import { overruled } from './user-labels';

/** Which stored answers count: none, or a judge's (the latest judge's, if none is named). */
export type Probe = { kind: 'offline' } | { kind: 'judge'; model?: string };

export type ShelfReader = <Value>(shelf: Shelf<Value>) => Stored<Value>;

/** A run together with what judges and the user have said of it. */
export class Dossier implements AnnotatedRun {
  /** Stored files that were met and could not be read. */
  readonly problems = new Set<string>();
  /** With the review's word on its calls. */
  readonly run: Run;
  readonly annotations: Annotations;
  private knownUserLabels: UserLabel[] | undefined;
  private knownLabels: Labels | undefined;

  constructor(
    logged: Run,
    readonly probe: Probe,
    private readonly reader: ShelfReader,
  ) {
    const review =
      this.resultOf(reviewScanner) ??
      reviewFromEarlier(logged, this.latest(EARLIER_BELIEFS), this.latest(EARLIER_EXPLANATIONS));
    this.run = withReviewedCalls(logged, review);
    this.annotations = annotate(this.run, review, () => this.labels().disclosures).annotations;
  }

  userLabels(): UserLabel[] {
    return (this.knownUserLabels ??= [USER_LABELS, USER_FACTS].flatMap((each) => this.read(each)));
  }

  /** A named judge's result counts only if it answers today's version of the scanner. */
  resultOf<Result>(scanner: Scanner<Result>): (Result & Stamp) | undefined {
    const isAnyJudge = this.probe.kind === 'judge' && this.probe.model === undefined;
    return this.latest(
      resultsOfScanner(scanner),
      ({ promptVersion }) => isAnyJudge || promptVersion === scanner.version,
    );
  }

  /** Why the last attempt at a scan gave no result, if there was one. */
  whySkipped({ id }: Scanner): string | undefined {
    return this.latest(SKIPPED_SCANS, ({ scanner }) => scanner === id)?.reason;
  }

  /** The judge's marks, else the offline probe's, as the user has corrected them. */
  labels(): Labels {
    if (this.knownLabels) return this.knownLabels;
    const probed = this.resultOf(judgeProbe) ?? {
      judge: undefined,
      disclosures: offlineDisclosures(this.run),
      dropped: 0,
    };
    return (this.knownLabels = overruled(this.run, probed, this.userLabels()));
  }

  private latest<Value extends Pick<Stamp, 'judge' | 'createdAt'>>(
    shelf: Shelf<Value>,
    isWanted: (value: Value) => boolean = () => true,
  ): Value | undefined {
    const { probe } = this;
    if (probe.kind === 'offline') return undefined;
    return this.read(shelf)
      .filter((value) => (probe.model ?? value.judge) === value.judge && isWanted(value))
      .sort((a, b) => a.createdAt.localeCompare(b.createdAt))
      .at(-1);
  }

  private read<Value>(shelf: Shelf<Value>): Value[] {
    const { values, problems } = this.reader(shelf);
    for (const problem of problems) this.problems.add(problem);
    return values;
  }
}
