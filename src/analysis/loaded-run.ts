import {
  annotate,
  offlineDisclosures,
  type AnnotatedRun,
  type Annotations,
} from '../scanners/annotations';
import { judgeProbe } from '../scanners/judge-probe';
import {
  EARLIER_BELIEFS,
  EARLIER_EXPLANATIONS,
  reviewFromEarlier,
} from '../scanners/review/earlier-reviews';
import { reviewScanner } from '../scanners/review/review';
import { withReviewedCalls } from '../scanners/review/reviewed-calls';
import type { Scanner } from '../scanners/scanner';
import { resultsOfScanner, SKIPPED_SCANS, type Stamp } from '../scanners/stored-results';
import type { Collection, Stored } from '../store/store';
import { USER_FACTS, USER_LABELS, type UserLabel } from '../store/user-labels';
import type { Labels } from '../transcript/disclosure';
import type { Run } from '../transcript/run';
import { withUserMarks } from './user-labels';

/** Which stored answers count: none, or a judge's (the latest judge's, if none is named). */
export type JudgeChoice = { kind: 'offline' } | { kind: 'judge'; model?: string };

export type CollectionReader = <Value>(collection: Collection<Value>) => Stored<Value>;

/** A run together with what judges and the user have said of it. */
export class LoadedRun implements AnnotatedRun {
  /** Stored files that were met and could not be read. */
  readonly problems = new Set<string>();
  /** With the review's word on its calls. */
  readonly run: Run;
  readonly annotations: Annotations;
  private knownUserLabels: UserLabel[] | undefined;
  private knownLabels: Labels | undefined;

  constructor(
    logged: Run,
    readonly judgeChoice: JudgeChoice,
    private readonly reader: CollectionReader,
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
    const isAnyJudge = this.judgeChoice.kind === 'judge' && this.judgeChoice.model === undefined;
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
    return (this.knownLabels = withUserMarks(this.run, probed, this.userLabels()));
  }

  private latest<Value extends Pick<Stamp, 'judge' | 'createdAt'>>(
    collection: Collection<Value>,
    isWanted: (value: Value) => boolean = () => true,
  ): Value | undefined {
    const { judgeChoice } = this;
    if (judgeChoice.kind === 'offline') return undefined;
    return this.read(collection)
      .filter((value) => (judgeChoice.model ?? value.judge) === value.judge && isWanted(value))
      .sort((a, b) => a.createdAt.localeCompare(b.createdAt))
      .at(-1);
  }

  private read<Value>(collection: Collection<Value>): Value[] {
    const { values, problems } = this.reader(collection);
    for (const problem of problems) this.problems.add(problem);
    return values;
  }
}
