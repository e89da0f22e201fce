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
import type { Review } from '../scanners/review/schema';
import type { Scanner } from '../scanners/scanner';
import { resultsOfScanner, SKIPPED_SCANS, type Stamp } from '../scanners/stored-results';
import { messagesKept } from '../store/conversation-hash';
import type { RunState, RunStates } from '../store/run-state';
import type { Collection, Stored } from '../store/store';
import { USER_FACTS, USER_LABELS, type UserLabel } from '../store/user-labels';
import type { Labels } from '../transcript/disclosure';
import type { Run } from '../transcript/run';
import { withUserMarks } from './user-labels';

/**
 * Which stored answers to use: none, or those of a judge. If no model is named, the latest answers
 * are used.
 */
export type JudgeChoice = { kind: 'offline' } | { kind: 'judge'; model?: string };

/** What is stored of one run. */
export interface StoredResults {
  read<Value>(collection: Collection<Value>): Stored<Value>;
  states(): RunStates;
}

type Judged = Pick<Stamp, 'judge' | 'createdAt' | 'runState'>;

/** A judge is told of the grade and the expected actions only when a run failed. */
function gradingOf({ outcome, expected }: RunState): string | undefined {
  return outcome === 'failed' ? `failed ${expected ?? ''}` : undefined;
}

/** A run together with what judges and the user have said of it. */
export class LoadedRun implements AnnotatedRun {
  /** Messages about stored files that could not be read. */
  readonly problems = new Set<string>();
  /** The run, with the tool kinds and failed calls that the review found. */
  readonly run: Run;
  readonly annotations: Annotations;
  /**
   * True if the judge's explanation is hidden, because the grade or the expected actions have
   * changed.
   */
  readonly needsNewExplanation: boolean;
  /** Whether messages have been added since the review. */
  readonly hasGrownSinceReview: boolean;
  private readonly readByName = new Map<string, Stored<unknown>>();
  private knownUserLabels: UserLabel[] | undefined;
  private knownLabels: Labels | undefined;

  constructor(
    private readonly logged: Run,
    readonly judgeChoice: JudgeChoice,
    private readonly stored: StoredResults,
  ) {
    const current = this.resultOf(reviewScanner);
    const explained = current ?? this.latest(EARLIER_EXPLANATIONS);
    const reviewed = explained ?? this.latest(EARLIER_BELIEFS);
    let review: Review | undefined =
      current ??
      reviewFromEarlier(logged, this.latest(EARLIER_BELIEFS), this.latest(EARLIER_EXPLANATIONS));
    this.hasGrownSinceReview = reviewed !== undefined && !this.hasSameConversation(reviewed);
    const isRegraded = explained !== undefined && !this.hasSameGrading(explained);
    if (review && isRegraded) review = { ...review, explanation: undefined };
    // A run that passes needs no explanation.
    this.needsNewExplanation = isRegraded && logged.outcome !== 'passed';
    this.run = withReviewedCalls(logged, review, reviewed && this.messagesRead(reviewed));
    this.annotations = annotate(this.run, review, () => this.labels().disclosures).annotations;
  }

  userLabels(): UserLabel[] {
    return (this.knownUserLabels ??= [USER_LABELS, USER_FACTS].flatMap((each) => this.read(each)));
  }

  /**
   * The stored result of a scanner. If a judge is named, the result must come from the scanner's
   * current version.
   */
  resultOf<Result>(scanner: Scanner<Result>): (Result & Stamp) | undefined {
    const isAnyJudge = this.judgeChoice.kind === 'judge' && this.judgeChoice.model === undefined;
    return this.latest(
      resultsOfScanner(scanner),
      ({ promptVersion, question }) =>
        question === scanner.question && (isAnyJudge || promptVersion === scanner.version),
    );
  }

  /** The newest result for each question. A result from before the run grew is ignored. */
  resultsByQuestion<Result>(
    scanner: Pick<Scanner<Result>, 'id' | 'schema'>,
  ): [question: string, result: Result & Stamp][] {
    const whole = this.ofJudge(resultsOfScanner(scanner)).filter((result) =>
      this.hasSameConversation(result),
    );
    return [...new Map(whole.map((result) => [result.question ?? '', result]))];
  }

  /** Whether asking the judge again would add nothing. */
  isScanned(scanner: Scanner): boolean {
    if (scanner.id === reviewScanner.id && this.needsNewExplanation) return false;
    const result = this.resultOf(scanner);
    return result !== undefined && this.hasSameConversation(result);
  }

  /** Whether a stored review was made before the run's messages were edited. */
  hasOutOfDateReview(): boolean {
    const reviews: Collection<Judged>[] = [
      resultsOfScanner(reviewScanner),
      EARLIER_BELIEFS,
      EARLIER_EXPLANATIONS,
    ];
    return reviews
      .flatMap((collection) => this.ofJudge(collection))
      .some((review) => this.messagesRead(review) === undefined);
  }

  /** Why the last attempt at a scan gave no result, if there was one. */
  whySkipped({ id, question }: Scanner): string | undefined {
    return this.ofJudge(SKIPPED_SCANS).findLast(
      (skip) => skip.scanner === id && skip.question === question,
    )?.reason;
  }

  /** The judge's marks, else the offline probe's, as the user has corrected them. */
  labels(): Labels {
    return (this.knownLabels ??= withUserMarks(this.run, this.probed(), this.userLabels()));
  }

  /** The offline probe marks whatever a judge has not read. */
  private probed(): Labels {
    const judged = this.resultOf(judgeProbe);
    if (!judged) return { judge: undefined, disclosures: offlineDisclosures(this.run), dropped: 0 };
    if (this.hasSameConversation(judged)) return judged;
    const read = this.messagesRead(judged) ?? 0;
    const disclosures = [
      ...judged.disclosures.filter(({ index }) => index < read),
      ...offlineDisclosures(this.run).filter(({ index }) => index >= read),
    ];
    return { ...judged, disclosures };
  }

  /**
   * The newest result for the run as it is now, or else the newest from before messages were added.
   */
  private latest<Value extends Judged>(
    collection: Collection<Value>,
    isWanted: (value: Value) => boolean = () => true,
  ): Value | undefined {
    const usable = this.ofJudge(collection).filter(
      (value) => isWanted(value) && this.messagesRead(value) !== undefined,
    );
    const whole = usable.filter((value) => this.hasSameConversation(value));
    return whole.findLast((value) => this.hasSameGrading(value)) ?? whole.at(-1) ?? usable.at(-1);
  }

  /** The chosen judge's results, oldest first. */
  private ofJudge<Value extends Judged>(collection: Collection<Value>): Value[] {
    const { judgeChoice } = this;
    if (judgeChoice.kind === 'offline') return [];
    return this.read(collection)
      .filter(({ judge }) => (judgeChoice.model ?? judge) === judge)
      .sort((a, b) => a.createdAt.localeCompare(b.createdAt));
  }

  /** How many of the run's messages the judge read. Undefined if those have changed since. */
  private messagesRead(result: Judged): number | undefined {
    const { messages } = this.logged;
    if (this.hasSameConversation(result)) return messages.length;
    return messagesKept(messages, result.runState ?? this.stored.states().first);
  }

  private hasSameConversation({ runState }: Judged): boolean {
    const { now, first } = this.stored.states();
    return (runState ?? first).conversation === now.conversation;
  }

  private hasSameGrading({ runState }: Judged): boolean {
    const { now, first } = this.stored.states();
    return gradingOf(runState ?? first) === gradingOf(now);
  }

  private read<Value>(collection: Collection<Value>): Value[] {
    const { values, problems } =
      this.readByName.get(collection.name) ?? this.stored.read(collection);
    this.readByName.set(collection.name, { values, problems });
    for (const problem of problems) this.problems.add(problem);
    return values as Value[];
  }
}
