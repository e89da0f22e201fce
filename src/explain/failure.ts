import type { EditMistake } from '../compare/edit-mistakes';
import type { Finding } from '../rules/rule';
import type { AnnotatedRun } from '../scanners/annotations';
import { editsSibling } from '../transcript/records';
import { callsOf, isReply, type Message, type Run, type ToolCall } from '../transcript/run';
import type { Place } from '../transcript/span';

/** A run that went wrong, with all that is known about it. */
export interface Failure extends AnnotatedRun {
  golden: Run | undefined;
  findings: readonly Finding[];
  /** This is empty unless the run failed, and has expected edits or a golden run. */
  editMistakes: readonly EditMistake[];
}

/** These say that a run fell short or was stopped, but not that the agent did anything wrong. */
const OUTCOME_RULES = new Set([
  'unexpected-edit',
  'missing-answer',
  'missing-disclosure',
  'cap-hit',
  'premature-stop',
]);

export function isAgentMistake({ rule, severity }: Finding): boolean {
  return severity !== 'info' && !OUTCOME_RULES.has(rule);
}

export function isFalseBelief({ rule }: Finding): boolean {
  return rule === 'missing-state-correction' || rule === 'unchecked-claim';
}

export function findingOf({ findings }: Failure, rule: string): Finding | undefined {
  return findings.find((finding) => finding.rule === rule);
}

/** The user's uncorrected false belief, unless the wrong edit is of another record. */
export function harmfulBelief({ run, findings, editMistakes }: Failure): Finding | undefined {
  // The first evidence is the record. Any more shows that the agent repeated the claim or acted on
  // it.
  const finding = findings.find((each) => isFalseBelief(each) && each.evidence.length > 1);
  const lookup = run.messages[finding?.evidence[0]?.index ?? -1]?.answers;
  const edit = editMistakes[0]?.actual;
  return lookup && edit && editsSibling(run, edit, lookup) ? undefined : finding;
}

/** The simulated user's early exit, unless an edit had already gone wrong. */
export function earlyExit(failure: Failure): Finding | undefined {
  const isOnlyUnfinished = failure.editMistakes.every(({ kind }) => kind === 'missing');
  return isOnlyUnfinished ? findingOf(failure, 'premature-stop') : undefined;
}

/** Where the simulated user asked for this edit, although its brief does not mention it. */
export function offBriefRequest({ annotations }: Failure, edit: ToolCall): Place | undefined {
  return annotations.offBriefRequests.find(
    ({ tool, index }) => tool === edit.name && index < edit.index,
  );
}

/** Whether a message is the result of one of the agent's lookups or calculations. */
export function isLookupResult({ answers }: Message): boolean {
  return answers?.by === 'assistant' && ['read', 'other'].includes(answers.kind);
}

export function isAtReply(run: Run, { index }: { index: number }): boolean {
  const message = run.messages[index];
  return message !== undefined && isReply(message);
}

export function hasLookedUp(run: Run): boolean {
  return run.messages.some((each) => isLookupResult(each) && !each.answers?.result?.rejected);
}

export function handoffOf(run: Run): ToolCall | undefined {
  return callsOf(run).find(({ kind }) => kind === 'handoff');
}
