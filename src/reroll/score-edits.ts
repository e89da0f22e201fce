import { actionKey, diffEdits } from '../compare/edit-diff';
import { agreedAndLeft } from '../compare/endings';
import { annotate } from '../scanners/annotations';
import { editsOf, effectiveEdits, tookEffect } from '../transcript/edits';
import { leavesOf } from '../transcript/leaves';
import type { Action, Message, Run, ToolCall } from '../transcript/run';
import type { Score, Verdict, WrongEdit } from './mistake';
import { endsNormally, STOPS, type Rollout } from './rollout';
import { actionOf } from './target';

/** A logged run, the edit that it got wrong, and the conversation that went on from message `at`. */
export interface Attempt {
  source: Run;
  mistake: WrongEdit;
  at: number;
  played: Run;
}

function scoreAt(call: ToolCall, verdict: Verdict, reason: string): Score {
  const quote = `${call.name} ${call.argumentsText}`;
  return { verdict, reason, evidence: { index: call.index, quote } };
}

function wantedActions({ source, mistake }: Attempt): Action[] {
  return mistake.allWanted.map((edit) => actionOf(source, edit));
}

/** The call that makes the logged wrong edit again. Trying it counts, even if the tool refuses. */
function repetition(attempt: Attempt): ToolCall | undefined {
  const { source, mistake, at, played } = attempt;
  if (!mistake.made) return undefined;
  const key = actionKey(actionOf(source, mistake.made));
  const isSame = (edit: Action): boolean => actionKey(edit) === key;
  const calls = editsOf(played).filter(isSame);
  // If the edit is also a needed one, the mistake was making it too often, so only a surplus call
  // counts.
  const needed = wantedActions(attempt).filter(isSame).length;
  if (needed > 0) return calls.filter(tookEffect)[needed];
  return calls.find((call) => call.index >= at || tookEffect(call));
}

/** The call that makes the wanted edit once more than the logged run did. */
function correction({ source, mistake, played }: Attempt): ToolCall | undefined {
  if (!mistake.wanted) return undefined;
  const wanted = actionOf(source, mistake.wanted);
  // If only the outcome is graded, a call to the same tool counts whatever its arguments.
  const isWanted = (edit: Action): boolean =>
    mistake.isExact ? actionKey(edit) === actionKey(wanted) : edit.name === wanted.name;
  return effectiveEdits(played).filter(isWanted)[effectiveEdits(source).filter(isWanted).length];
}

/** The first edit that the task does not want, and that the logged run did not make either. */
function newWrongEdit(attempt: Attempt): ToolCall | undefined {
  const { source, mistake, played } = attempt;
  if (!mistake.isExact) return undefined;
  const known = new Set([...effectiveEdits(source), ...wantedActions(attempt)].map(actionKey));
  return effectiveEdits(played).find((edit) => !known.has(actionKey(edit)));
}

/**
 * Whether a call uses a value that first appeared in a simulated result. Such a call cannot match
 * the expected edit, through no fault of the agent.
 */
function usesMadeUpValue({ messages }: Run, call: ToolCall): boolean {
  const earlier = messages.slice(0, call.index);
  return leavesOf(call.arguments ?? {}).some(({ value }) => {
    const hasValue = ({ text, calls }: Message): boolean =>
      [text, ...calls.map(({ argumentsText }) => argumentsText)].join().includes(String(value));
    return earlier.find(hasValue)?.isSimulated;
  });
}

/** The score if an edit has already decided it, and otherwise undefined. */
export function scoreByEdits(attempt: Attempt): Score | undefined {
  const repeated = repetition(attempt);
  if (repeated) return scoreAt(repeated, 'repeated', 'It made the same change as the logged run.');
  const [right, wrong] = [correction(attempt), newWrongEdit(attempt)];
  if (wrong && wrong.index <= (right?.index ?? Infinity)) {
    return usesMadeUpValue(attempt.played, wrong)
      ? scoreAt(wrong, 'unknown', 'Its change uses a value that a simulated result made up.')
      : scoreAt(wrong, 'other-edit', 'The task does not want this change either.');
  }
  return right && scoreAt(right, 'avoided', 'It made the change that the task needs.');
}

/** A needed edit that the logged run made, and the rollout did not. */
function droppedEdit(attempt: Attempt): Action | undefined {
  const missingFrom = (run: Run): Action[] =>
    diffEdits(effectiveEdits(run), wantedActions(attempt)).flatMap(({ wanted }) => wanted ?? []);
  const neverMade = new Set(missingFrom(attempt.source).map(actionKey));
  return missingFrom(attempt.played).find((edit) => !neverMade.has(actionKey(edit)));
}

/** Doing nothing also avoids an unwanted edit, so the ending has to show that the agent did its job. */
function scoreRestraint(attempt: Attempt, stop: Rollout['stop']): Score {
  const dropped = droppedEdit(attempt);
  if (dropped)
    return { verdict: 'gave-up', reason: `It never called ${dropped.name}, which the task needs.` };
  if (stop === 'handoff' && !attempt.mistake.allowsHandoff)
    return { verdict: 'unknown', reason: 'It handed the user to a person, which decides nothing.' };
  if (agreedAndLeft(annotate(attempt.played)))
    return { verdict: 'unknown', reason: 'The user agreed and left before the agent could act.' };
  return { verdict: 'avoided', reason: 'The conversation ended without the unwanted change.' };
}

/** Scores a finished rollout against the edit that went wrong. */
export function scoreEdits(
  attempt: Attempt,
  { stop, recovered }: Pick<Rollout, 'stop' | 'recovered'>,
): Score {
  const decided = scoreByEdits(attempt);
  // The benchmark's pass wins, because edits other than the expected ones can reach the same state.
  if (recovered && decided?.verdict !== 'avoided')
    return { verdict: 'avoided', reason: 'The benchmark passed it.' };
  if (decided) return decided;

  const { made, wanted } = attempt.mistake;
  if (stop === 'benchmark-limit') return { verdict: 'gave-up', reason: `${STOPS[stop]}.` };
  if (!endsNormally(stop))
    return { verdict: 'unknown', reason: 'It stopped before the change that is being studied.' };
  if (!wanted) return scoreRestraint(attempt, stop);
  const reason = `It ended without the ${wanted.name} that the task needs.`;
  return { verdict: made ? 'gave-up' : 'repeated', reason };
}
