import type { SavedCheck } from '../analysis/check-config';
import type { Comparison } from '../analysis/comparison';
import type { SearchHit } from '../analysis/search';
import type { CategoryAgreement, Rater } from '../analysis/summaries/agreement';
import type { LogInfo, RunEntry } from '../analysis/summaries/log-summary';
import type { RunSummary } from '../analysis/summaries/run-summary';
import type { Conclusion } from '../reroll/conclusion';
import type { ExperimentResult, VariantResult } from '../reroll/experiment-results';
import type { ArmResult } from '../reroll/results';
import type { Arm, Rollout } from '../reroll/rollout';
import type { Finding } from '../rules/rule';
import type { UserLabel } from '../store/user-labels';
import type { RunAddress, RunRef } from '../transcript/refs';
import type { ToolKind } from '../transcript/run';

export type Tab = 'conversation' | 'diagnosis' | 'task' | 'compare' | 'rollouts';

/** A run to show and, optionally, where in it. No destination at all is the overview. */
export interface Destination extends RunAddress {
  index?: number | undefined;
  tab?: Tab | undefined;
  /** The run or rollout to compare it with. */
  versus?: RunAddress | undefined;
  /** The finding that a command is about. */
  finding?: Pick<Finding, 'rule' | 'index' | 'start'> | undefined;
}

export interface LogView extends LogInfo {
  path: string;
  name: string;
  checks: SavedCheck[];
}

/**
 * Summaries by `refKey`, in the order in which they were made. When `generation` changes, earlier
 * summaries must be discarded.
 */
export interface SummaryPage {
  generation: number;
  entries: [string, RunSummary][];
}

/** What is wrong with the files behind a view that can still show some logs. */
export interface Notices {
  unreadable: { path: string; name: string; reason: string; isOwn: boolean }[];
  configErrors: { name: string; line: number; message: string }[];
}

export interface RolloutList {
  rollouts: Omit<Rollout, 'messages'>[];
  problems: string[];
}

export interface Results {
  conclusions: Conclusion[];
  rows: ArmResult[];
  /** The runs that have rollouts of each arm. */
  runs: Partial<Record<Arm, RunRef[]>>;
  /** How many rollouts are left out, because their runs have changed. */
  outOfDate: number;
}

/** The commands that the view can run, without their `untold.`. Each is in the palette too. */
export const VIEW_COMMANDS = [
  'addLog',
  'askChecks',
  'chooseGolden',
  'infoDis',
  'judgeRun',
  'locate',
  'markGolden',
  'openRunAsText',
  'reload',
  'removeLog',
  'removeMarks',
  'reopenAsText',
  'report',
  'reroll',
  'rerollAll',
  'rerollWithControls',
  'revealInSource',
  'reviewAgain',
  'reviewLog',
  'reviewRun',
  'saveTest',
  'setBrief',
  'setCause',
  'setFault',
  'setToolKind',
  'testFix',
  'toggleProbe',
  'undoLabel',
  'writeNote',
] as const;

export type ViewCommand = (typeof VIEW_COMMANDS)[number];

/** What the view asks of the extension. A failure arrives as an error with a message for the user. */
export interface Host {
  /** Resolves to the log's path once it is known to be a log, well before its runs are listed. */
  open(): Promise<{ log: string; start: Destination | undefined; runCount: number } & Notices>;
  logs(): Promise<LogView[]>;
  /** These two return a page at a time. An empty page marks the end. */
  entries(log: string, from: number): Promise<RunEntry[]>;
  summaries(generation: number, read: number): Promise<SummaryPage>;
  /**
   * Returns one result for each run. The view searches in small batches, and cancels by not sending
   * the next.
   */
  search(text: string, refs: RunRef[]): Promise<(SearchHit | null)[]>;
  /** A `Run`, its `Highlights` and its `RunAnalysis`, each as gzipped JSON in base64. */
  packedRun(address: RunAddress): Promise<string>;
  packedHighlights(address: RunAddress): Promise<string>;
  packedAnalysis(address: RunAddress): Promise<string>;
  comparison(left: RunAddress, right: RunAddress): Promise<Comparison>;
  rollouts(ref: RunRef): Promise<RolloutList>;
  results(): Promise<Results>;
  experiments(): Promise<ExperimentResult[]>;
  /** Opens the trials of these variants as logs, side by side. */
  openVariants(log: string, variants: VariantResult[]): Promise<void>;
  agreement(refs: RunRef[], raters: [Rater, Rater]): Promise<CategoryAgreement[]>;
  /** What models are doing now, and what that has cost. */
  activity(): Promise<string | null>;
  label(ref: RunRef, label: UserLabel): Promise<void>;
  /** Has the judge answer a question, which may be a rewording of an earlier one. */
  ask(question: string, earlier: string | null): void;
  saveCheck(question: string): Promise<void>;
  /** Saves these tools' kinds in the configuration. */
  confirmTools(kinds: [name: string, kind: ToolKind][]): Promise<void>;
  /** Tells the extension which run is shown, so that palette commands apply to it. */
  showing(destination: Destination | null): void;
  execute(command: ViewCommand, destination: Partial<Destination>): void;
}

/** What has changed, and so should be asked for again. */
export type Topic = 'log' | 'labels' | 'summaries' | 'rollouts';

/** What the extension asks of the view. */
export interface View {
  reveal(destination: Destination | null): void;
  refresh(topic: Topic): void;
  stepToFinding(direction: 1 | -1): void;
}

/**
 * Messages are sent as JSON. An error is replaced by its message, which `JSON.stringify` would
 * drop.
 */
export const CHANNEL_OPTIONS = {
  timeout: -1,
  serialize: (message: unknown): string =>
    JSON.stringify(message, (_key, value: unknown) =>
      value instanceof Error ? value.message : value,
    ),
  deserialize: (text: string): unknown => JSON.parse(text),
};
