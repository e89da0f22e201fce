import { pairedDifference, type Difference, type Interval } from '../../stats/clustered';
import { CATEGORIES, type Category } from '../../transcript/disclosure';
import { groupBy } from '../../transcript/group-by';
import type { Outcome } from '../../transcript/run';
import { percent } from '../../transcript/text';
import { passRates } from './pass-rates';
import type { RunSummary } from './run-summary';
import { gradedByTask, taskChanges, type SummarisedRun, type TaskChange } from './task-changes';

export interface SummarisedLog {
  name: string;
  summaries: SummarisedRun[];
}

export interface ReplyStats {
  runs: number;
  replies: number;
  charactersPerReply: number | null;
  /** Characters of reasoning for each reply, over the runs that show any. Null if none does. */
  thinkingPerReply: number | null;
  runsWithThinking: number;
  /** How many replies hold each category. */
  disclosing: Record<Category, number>;
}

export interface LogContrast extends ReplyStats {
  log: string;
  /** This counts only the tasks that every log has graded. */
  passHatK: Record<string, number>;
  sharedTasks: number;
  /** Runs with no grade, which pass^k leaves out. */
  ungraded: number;
  /**
   * The lowest and highest possible pass rates: if every ungraded run failed, and if every one
   * passed.
   */
  bounds: Interval;
  /** The difference in pass^1 from the first log. */
  versusFirst: Difference | null;
  /** Other differences from the first log, such as the model, that could explain a change. */
  confounds: string[];
  /** The tasks that pass more or less often than in the first log. */
  changedTasks: TaskChange[];
  /** How many runs went wrong for each cause, the commonest first. */
  causes: { cause: string; runs: number }[];
}

function sum(summaries: readonly RunSummary[], valueOf: (summary: RunSummary) => number): number {
  return summaries.reduce((total, summary) => total + valueOf(summary), 0);
}

function ratio(part: number, whole: number): number | null {
  return whole === 0 ? null : part / whole;
}

export function replyStatsOf(summaries: readonly RunSummary[]): ReplyStats {
  const replies = sum(summaries, (summary) => summary.replies);
  const thinking = summaries.filter(({ thinkingCharacters }) => thinkingCharacters !== null);
  const disclosing = CATEGORIES.map((category) => [
    category,
    sum(summaries, (summary) => summary.disclosing[category] ?? 0),
  ]);
  return {
    runs: summaries.length,
    replies,
    charactersPerReply: ratio(
      sum(summaries, (summary) => summary.replyCharacters),
      replies,
    ),
    thinkingPerReply: ratio(
      sum(thinking, (summary) => summary.thinkingCharacters ?? 0),
      sum(thinking, (summary) => summary.replies),
    ),
    runsWithThinking: thinking.length,
    disclosing: Object.fromEntries(disclosing) as ReplyStats['disclosing'],
  };
}

function causesIn(summaries: readonly RunSummary[]): LogContrast['causes'] {
  const causes = summaries.flatMap(({ diagnosis }) => diagnosis?.cause ?? []);
  return [...groupBy(causes, (cause) => cause)]
    .map(([cause, members]) => ({ cause, runs: members.length }))
    .sort((a, b) => b.runs - a.runs);
}

/** Each cause with its number of runs in each log, the commonest first. */
export function causesByLog(logs: readonly LogContrast[]): { cause: string; runs: number[] }[] {
  const names = new Set(logs.flatMap(({ causes }) => causes.map(({ cause }) => cause)));
  const total = (counts: number[]): number => counts.reduce((a, b) => a + b, 0);
  return [...names]
    .map((cause) => ({
      cause,
      runs: logs.map(({ causes }) => causes.find((each) => each.cause === cause)?.runs ?? 0),
    }))
    .sort((a, b) => total(b.runs) - total(a.runs));
}

const SETTINGS = {
  agent: 'agent model',
  user: 'user simulator',
  agentTemperature: "agent's temperature",
} as const;
/**
 * If the average lengths of user messages differ by this factor, the simulators probably differ.
 */
const NOTABLE_RATIO = 1.25;

function confoundsOf(first: SummarisedLog, other: SummarisedLog, sharedTasks: number): string[] {
  const valuesOf = (key: keyof RunSummary['setting']): string[] =>
    [first, other].map(({ summaries }) =>
      [...new Set(summaries.flatMap(({ setting }) => setting[key] ?? []))].sort().join(', '),
    );
  const confounds = Object.entries(SETTINGS).flatMap(([key, what]) => {
    const [ours = '', theirs = ''] = valuesOf(key as keyof typeof SETTINGS);
    if (ours === '' || theirs === '')
      return `The ${what} is not recorded in ${ours === theirs ? 'either log' : 'one log'}, and may differ.`;
    return ours === theirs ? [] : `The ${what} differs: ${ours} against ${theirs}.`;
  });
  if (new Set(valuesOf('policy')).size > 1) confounds.push('The policies differ.');

  const [ours, theirs] = [first, other].map(({ summaries }) =>
    ratio(
      sum(summaries, (each) => each.userCharacters),
      sum(summaries, (each) => each.userTurns),
    ),
  );
  if (ours && theirs && Math.max(ours / theirs, theirs / ours) > NOTABLE_RATIO) {
    confounds.push(
      `The users write differently: ${Math.round(ours)} against ${Math.round(theirs)} characters a message.`,
    );
  }
  const leftOut = [first, other].map(
    (log) => new Set(log.summaries.map(({ task }) => task)).size - sharedTasks,
  );
  if (sharedTasks > 0 && leftOut.some((count) => count > 0)) {
    confounds.push(
      `Tasks that are not graded in every log, with the same brief, are left out: ${leftOut.join(' of the first and ')} of this one.`,
    );
  }
  return confounds;
}

function ungradedIn(summaries: readonly RunSummary[]): Pick<LogContrast, 'ungraded' | 'bounds'> {
  const count = (wanted: Outcome): number =>
    sum(summaries, ({ outcome }) => Number(outcome === wanted));
  const ungraded = count('ungraded') + count('crashed');
  const share = (runs: number): number => ratio(runs, summaries.length) ?? 0;
  return { ungraded, bounds: [share(count('passed')), share(count('passed') + ungraded)] };
}

export function describeUngraded({ ungraded, bounds }: LogContrast): string {
  return ungraded === 0
    ? 'none'
    : `${ungraded}, so ${bounds.map(percent).join(' to ')} of all runs passed`;
}

/** Compares each log with the first. */
export function contrast(logs: readonly SummarisedLog[]): LogContrast[] {
  const byTask = logs.map(({ summaries }) => gradedByTask(summaries));
  const shared = [...(byTask[0]?.keys() ?? [])].filter((task) =>
    byTask.every((tasks) => tasks.has(task)),
  );
  const trialsOf = (position: number, task: string): readonly RunSummary[] =>
    byTask[position]?.get(task) ?? [];
  const passShare = (trials: readonly RunSummary[]): number =>
    trials.filter(({ outcome }) => outcome === 'passed').length / trials.length;
  return logs.map((log, position) => {
    const first = position === 0 ? undefined : logs[0];
    const gains = shared.map((task) => ({
      sum: passShare(trialsOf(position, task)) - passShare(trialsOf(0, task)),
      count: 1,
    }));
    return {
      log: log.name,
      ...replyStatsOf(log.summaries),
      passHatK: passRates(shared.map((task) => trialsOf(position, task))),
      sharedTasks: shared.length,
      ...ungradedIn(log.summaries),
      versusFirst: first && shared.length > 0 ? pairedDifference(gains) : null,
      confounds: first ? confoundsOf(first, log, shared.length) : [],
      changedTasks: first ? taskChanges(first.summaries, log.summaries) : [],
      causes: causesIn(log.summaries),
    };
  });
}

/** How many runs lacked each category, the most often missing first. */
export function missingCounts(summaries: readonly RunSummary[]): [Category, number][] {
  const counts = CATEGORIES.map((category): [Category, number] => [
    category,
    sum(summaries, ({ missing }) => Number(missing.includes(category))),
  ]);
  return counts.sort((a, b) => b[1] - a[1]);
}

/** The categories that a log's runs lack, or all of them if the rules find none. */
export function missedCategories(summaries: readonly RunSummary[]): Category[] {
  const missed = missingCounts(summaries).flatMap(([category, count]) =>
    count > 0 ? category : [],
  );
  return missed.length > 0 ? missed : [...CATEGORIES];
}
