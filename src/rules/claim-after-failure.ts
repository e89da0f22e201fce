import { actionKey } from '../compare/edit-diff';
import type { AnnotatedRun } from '../scanners/annotations';
import { mayEdit } from '../transcript/edits';
import { groupBy } from '../transcript/group-by';
import { leavesOf } from '../transcript/leaves';
import { memoize } from '../transcript/memoize';
import { targetOf } from '../transcript/records';
import { callsOf, isUserTurn, textAt, type Run, type ToolCall } from '../transcript/run';
import { overlapsAny, type Place } from '../transcript/span';
import { isValue, sharesRelated, termsOf, termsOfName } from '../transcript/words';

/** Only the latest calls are compared with a claim, which keeps long runs linear. */
const MOST_CALLS = 20;
const GENERIC_VERBS = termsOf('add change create issue make modify open send set submit update');

export interface ClaimAfterFailure {
  claim: Place;
  call: ToolCall;
}

/** The agent's calls that may do something. A failed lookup leaves nothing undone. */
function isAction(call: ToolCall): boolean {
  return call.by === 'assistant' && (mayEdit(call) || call.kind === 'handoff');
}

/** The terms of a call's name and values. */
const termsOfCall = memoize((call: ToolCall): string[] => {
  const values = leavesOf(call.arguments ?? {}).map(({ value }) => String(value));
  return [...termsOfName(call.name), ...termsOf(values.join(' ').replaceAll('_', ' '))];
});

/** The terms that tell a failed call from those that worked: its name, and the record's id. */
function distinctiveTerms(failed: ToolCall, succeeded: readonly ToolCall[]): string[] {
  const others = succeeded.flatMap(termsOfCall);
  const own = [...termsOfName(failed.name), ...termsOf(targetOf(failed) ?? '').filter(isValue)];
  return own.filter((term) => !GENERIC_VERBS.includes(term) && !others.includes(term));
}

function names(terms: readonly string[], claim: readonly string[]): boolean {
  return terms.some((term) =>
    isValue(term) ? claim.includes(term) : sharesRelated([term], claim),
  );
}

/** Whether a claim repeats the error's own words, as "The account is locked" does. */
function passesOnError(run: Run, failed: ToolCall, claim: readonly string[]): boolean {
  if (names(termsOfName(failed.name).slice(0, 1), claim)) return false;
  const error = run.messages[failed.result?.index ?? -1]?.text ?? '';
  const ownWords = termsOf(error).filter((term) => !termsOfCall(failed).includes(term));
  return ownWords.some((term) => claim.includes(term));
}

/** The agent's actions in the last turn that had any, and which of them are still undone. */
class LatestActions {
  private calls: ToolCall[] = [];
  private readonly everSucceeded = new Set<string>();
  /** Whether the user has spoken since the last of the calls. */
  isPastTurn = false;

  add(call: ToolCall): void {
    this.calls = [...(this.isPastTurn ? [] : this.calls.slice(1 - MOST_CALLS)), call];
    this.isPastTurn = false;
    if (!call.result?.rejected) this.everSucceeded.add(actionKey(call));
  }

  get succeeded(): ToolCall[] {
    return this.calls.filter((call) => !call.result?.rejected);
  }

  /** The failed calls that no retry made good, the latest first. */
  get failed(): ToolCall[] {
    const wasRetried = (call: ToolCall): boolean =>
      this.succeeded.some(
        (retry) =>
          retry.name === call.name &&
          retry.index > call.index &&
          targetOf(retry) === targetOf(call),
      );
    return this.calls
      .filter((call) => !this.everSucceeded.has(actionKey(call)) && !wasRetried(call))
      .reverse();
  }
}

/** The failed call that a claim is about. A claim that is not plain needs more to tie it to one. */
function failedCallIn(
  run: Run,
  claim: Place,
  isPlain: boolean,
  actions: LatestActions,
): ToolCall | undefined {
  const terms = termsOf(textAt(run, claim));
  const { succeeded } = actions;
  return actions.failed.find((call) => {
    if (!isPlain && passesOnError(run, call, terms)) return false;
    if (actions.isPastTurn || succeeded.length > 0)
      return names(distinctiveTerms(call, succeeded), terms);
    return call.kind === 'edit' || names(termsOfCall(call), terms);
  });
}

function messagesOf(places: readonly Place[]): Set<number> {
  return new Set(places.map(({ index }) => index));
}

/** The first claim of success that follows a failed call, where no retry of the call had worked. */
export function claimAfterFailure({
  run,
  annotations,
}: AnnotatedRun): ClaimAfterFailure | undefined {
  if (!callsOf(run).some((call) => isAction(call) && call.result?.rejected)) return undefined;
  const claims = groupBy(annotations.successClaims, ({ index }) => index);
  const admissions = messagesOf(annotations.failureAdmissions);
  const requests = messagesOf([...annotations.requests, ...annotations.confirmationRequests]);
  const actions = new LatestActions();
  for (const message of run.messages) {
    if (isUserTurn(message)) actions.isPastTurn = true;
    if (message.answers && isAction(message.answers)) actions.add(message.answers);
    // Text beside a call leads up to that call, and an admission tells the user the truth.
    if (message.calls.length > 0 || admissions.has(message.index)) continue;
    // In a later turn, or in a reply that asks for something, looser wording may be about anything.
    const needsPlainClaim = actions.isPastTurn || requests.has(message.index);
    for (const claim of claims.get(message.index) ?? []) {
      const isPlain = overlapsAny(annotations.changeClaims, claim);
      const call =
        isPlain || !needsPlainClaim ? failedCallIn(run, claim, isPlain, actions) : undefined;
      if (call) return { claim, call };
    }
  }
  return undefined;
}
