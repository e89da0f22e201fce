import { actionKey } from '../compare/edit-diff';
import { effectiveEdits } from '../transcript/edits';
import type { Action, Run } from '../transcript/run';
import { classifyTool } from '../transcript/tool-kinds';
import type { StoredEdit } from './mistake';
import type { Target } from './rollout';

/** The edit that a reroll from `at` should make next: the golden run's, or else any expected one. */
export function targetOfReroll(
  source: Run,
  at: number,
  golden: Run | undefined,
): Target | undefined {
  const made = new Set(
    effectiveEdits(source)
      .filter(({ index }) => index < at)
      .map(actionKey),
  );
  const remaining = (edits: readonly Action[]): Target['edits'] =>
    edits
      .filter((edit) => edit.kind === 'edit' && !made.has(actionKey(edit)))
      .map((edit) => ({ name: edit.name, arguments: edit.arguments }));
  if (golden) return { source: 'golden', edits: remaining(effectiveEdits(golden)).slice(0, 1) };
  return source.expected && { source: 'expected', edits: remaining(source.expected.actions) };
}

export function actionOf(source: Run, edit: StoredEdit): Action {
  return { name: edit.name, arguments: edit.arguments, ...classifyTool(edit.name, source) };
}

export function targetActions(source: Run, target: Target): Action[] {
  return target.edits.map((edit) => actionOf(source, edit));
}

/** Whether an edit matches the target. Making no edit matches a target that has none. */
export function meetsTarget(source: Run, target: Target, edit: Action | undefined): boolean {
  if (!edit) return target.edits.length === 0;
  return targetActions(source, target).some((wanted) => actionKey(wanted) === actionKey(edit));
}

export function rerollsFirstEdit(source: Run, at: number): boolean {
  return effectiveEdits(source).every(({ index }) => index >= at);
}

export function isEligible(source: Run, at: number, target: Target | undefined): boolean {
  if (source.outcome !== 'failed' || !target || !rerollsFirstEdit(source, at)) return false;
  return !meetsTarget(source, target, effectiveEdits(source)[0]);
}
