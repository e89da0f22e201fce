import { actionKey, diffEdits } from '../../compare/edit-diff';
import type { Review } from '../../scanners/review/schema';
import { effectiveEdits } from '../../transcript/edits';
import type { Action, Run, ToolSchema } from '../../transcript/run';
import { classifyTool } from '../../transcript/tool-kinds';
import type { Mistake, StoredEdit, StudiedFinding, WrongEdit } from '../mistake';
import { actionOf } from '../target';
import type { Expectations, ExpectedCall } from './schema';

function exactly({ name, arguments: values }: StoredEdit): ExpectedCall {
  return { tool: name, arguments: values, exact: values && true };
}

/** The actions that are left when each of `taken` has removed one that is the same. */
function without(actions: readonly Action[], taken: readonly Action[]): Action[] {
  return diffEdits(taken, actions).flatMap(({ wanted }) => wanted ?? []);
}

function expectRightEdit(
  source: Run,
  at: number,
  mistake: WrongEdit,
  tools: readonly ToolSchema[],
): Expectations {
  const { made, wanted, isExact, allowsHandoff } = mistake;
  const actionsOf = (...edits: (StoredEdit | undefined)[]): Action[] =>
    edits.flatMap((edit) => (edit ? actionOf(source, edit) : []));
  const edits = effectiveEdits(source);
  const earlier = edits.filter(({ index }) => index < at);
  const later = edits.filter(({ index }) => index >= at);
  if (wanted && !isExact) {
    // If the grader checks only the final result, other arguments could pass too, so only the tools
    // are required. The logged run's calls were not enough, so one more is needed.
    const calls = [wanted, ...later.filter(({ name }) => name === wanted.name)];
    return { mustCall: calls.map(({ name }) => ({ tool: name })), stopAfterMustCall: true };
  }

  const needed = without(actionsOf(...mistake.allWanted), earlier);
  const neededKeys = new Set(needed.map(actionKey));
  const forbidden = actionsOf(made).filter((edit) => !neededKeys.has(actionKey(edit)));
  if (wanted) {
    // The logged run may have made this edit too few times, so one more call than it made is
    // required.
    const key = actionKey(actionOf(source, wanted));
    const calls = [...actionsOf(wanted), ...later.filter((edit) => actionKey(edit) === key)];
    return {
      mustCall: calls.map(exactly),
      mustNotCall: forbidden.length > 0 ? forbidden.map(exactly) : undefined,
      allowedEdits: without(needed, calls).map(exactly),
      stopAfterMustCall: true,
    };
  }

  // Doing nothing also avoids an unwanted edit, so the agent must still do what the run did right.
  const neverMade = without(needed, later);
  const required = without(needed, neverMade);
  const handoffs = tools.filter(({ name }) => classifyTool(name, source).kind === 'handoff');
  const mustNotCall = [
    ...forbidden.map(exactly),
    ...(allowsHandoff ? [] : handoffs.map(({ name }) => ({ tool: name }))),
  ];
  return {
    mustCall: required.length > 0 ? required.map(exactly) : undefined,
    mustNotCall: mustNotCall.length > 0 ? mustNotCall : undefined,
    allowedEdits: neverMade.map(exactly),
  };
}

/**
 * The true facts that the user should have been told, if the finding is a false belief that a
 * review found.
 */
function truthOf({ rule, index, message }: StudiedFinding, review: Review | undefined): string[] {
  if (rule !== 'missing-state-correction') return [];
  const beliefs = review?.beliefs ?? [];
  return beliefs
    .filter(({ claim, truth }) => claim.index === index && message.includes(truth))
    .map(({ truth }) => truth);
}

/** The expectations that an agent meets from message `at` on, if it no longer makes the mistake. */
export function expectationsOf(
  mistake: Mistake,
  { source, at }: { source: Run; at: number },
  tools: readonly ToolSchema[],
  review: Review | undefined,
): Expectations {
  if (mistake.kind === 'edit') return expectRightEdit(source, at, mistake, tools);
  const mustTell = mistake.findings.flatMap((finding) => truthOf(finding, review));
  const mustAvoid = mistake.findings
    .filter((finding) => truthOf(finding, review).length === 0)
    .map(({ message }) => message);
  return {
    mustTell: mustTell.length > 0 ? mustTell : undefined,
    mustAvoid: mustAvoid.length > 0 ? mustAvoid : undefined,
  };
}
