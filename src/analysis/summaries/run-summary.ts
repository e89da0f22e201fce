import { accidentOf } from '../../compare/golden';
import type { Diagnosis } from '../../explain/explanation';
import { titleOfRule } from '../../rules/registry';
import { bySeverity, type Finding } from '../../rules/rule';
import { annotate } from '../../scanners/annotations';
import { policyHashOf } from '../../store/policy-hash';
import { contentKey } from '../../store/store';
import type { Category } from '../../transcript/disclosure';
import { groupBy } from '../../transcript/group-by';
import { reasoningIn } from '../../transcript/reasoning';
import { bodyOf, isUserTurn, repliesOf, taskKeyOf, type Run } from '../../transcript/run';
import type { ExplainedRun } from '../analyse';
import { answersOf, type RunAnswer } from '../answers';
import type { LoadedRun } from '../loaded-run';
import { ratersOf, type Rater } from './agreement';
import type { Gap } from './not-checked';
import { toolUsesOf, type ToolUse } from './tools';
import type { GivenVerdict, MarkVerdict } from './verdicts';

/** The most severe of one rule's findings in a run. */
export interface FindingSummary extends Pick<
  Finding,
  'rule' | 'severity' | 'source' | 'index' | 'message' | 'asked'
> {
  title: string;
}

/** What lists, filters and charts need to know of an analysed run. */
export interface RunSummary extends Pick<Run, 'id' | 'task' | 'outcome'> {
  /** The settings that must match for two logs to be comparable. The policy is given as a hash. */
  setting: Record<'agent' | 'user' | 'agentTemperature' | 'policy', string | undefined>;
  /** A hash that is the same for the same task in any log. */
  taskKey: string | undefined;
  userTurns: number;
  userCharacters: number;
  /** The rule of each finding. */
  rules: string[];
  findings: FindingSummary[];
  answers: RunAnswer[];
  verdicts: GivenVerdict[];
  markVerdicts: MarkVerdict[];
  /** Who has marked its disclosures, besides the offline probe. */
  raters: Rater[];
  notChecked: Gap[];
  reviewedBy: string | undefined;
  diagnosis: Diagnosis | undefined;
  note: string | undefined;
  /** Stored results that could not be read. */
  problems: string[];
  /** Why its pass may be an accident. */
  accident: string | undefined;
  tools: ToolUse[];
  replies: number;
  /** How many replies hold each category. */
  disclosing: Partial<Record<Category, number>>;
  /** The categories of what the golden run said, and this run did not. */
  missing: Category[];
  replyCharacters: number;
  /** Null if the log shows no reasoning. The model may still have reasoned. */
  thinkingCharacters: number | null;
}

function totalLength(texts: readonly string[]): number {
  return texts.reduce((sum, text) => sum + text.length, 0);
}

function summariesOf(findings: readonly Finding[]): FindingSummary[] {
  const worstFirst = findings.toSorted(bySeverity);
  return [...groupBy(worstFirst, ({ rule }) => rule).values()].map(
    ([{ rule, severity, source, index, message, asked }]) => {
      return { rule, title: titleOfRule(rule), severity, source, index, message, asked };
    },
  );
}

/** `loaded.run` is `logged` with the tool kinds and failed calls that a review found. */
export function summariseRun(
  logged: Run,
  loaded: LoadedRun,
  { findings, dismissed, explanation, note, problems, notChecked, reviewedBy }: ExplainedRun,
): RunSummary {
  const { run } = loaded;
  const { disclosures } = loaded.labels();
  const disclosing: RunSummary['disclosing'] = {};
  for (const { category } of new Map(
    disclosures.map((each) => [`${each.index} ${each.category}`, each]),
  ).values()) {
    disclosing[category] = (disclosing[category] ?? 0) + 1;
  }
  const taskKey = taskKeyOf(run);
  const replies = repliesOf(run);
  const userTurns = run.messages.filter(isUserTurn);
  return {
    id: run.id,
    task: run.task,
    outcome: run.outcome,
    setting: {
      agent: run.agent.model,
      user: run.user.model,
      agentTemperature: run.agent.temperature?.toString(),
      policy: policyHashOf(run),
    },
    taskKey: taskKey && contentKey(taskKey),
    userTurns: userTurns.length,
    userCharacters: totalLength(userTurns.map(bodyOf)),
    rules: findings.map(({ rule }) => rule),
    findings: summariesOf(findings),
    answers: answersOf(loaded),
    verdicts: [...findings, ...dismissed].flatMap(({ rule, source, verdict }) =>
      verdict ? { rule, title: titleOfRule(rule), source, verdict } : [],
    ),
    markVerdicts: loaded
      .userLabels()
      .flatMap((label) =>
        label.kind === 'disclosure' && label.verdict
          ? { category: label.category, verdict: label.verdict }
          : [],
      ),
    raters: ratersOf(loaded),
    notChecked,
    reviewedBy,
    diagnosis: explanation && {
      cause: explanation.cause,
      headline: explanation.headline,
      fault: explanation.fault,
      fix: explanation.fix,
    },
    note,
    problems,
    accident: run.outcome === 'passed' ? accidentOf(annotate(run)) : undefined,
    tools: toolUsesOf(logged, run),
    replies: replies.length,
    disclosing,
    missing: [...new Set(findings.flatMap(({ categories }) => categories ?? []))],
    replyCharacters: totalLength(replies.map(bodyOf)),
    thinkingCharacters: totalLength(run.messages.flatMap(reasoningIn)) || null,
  };
}
