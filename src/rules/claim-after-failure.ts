import { actionKey } from '../compare/edit-diff';
import type { AnnotatedRun } from '../scanners/annotations';
import { mayEdit } from '../transcript/edits';
import { groupBy } from '../transcript/group-by';
import { leavesOf } from '../transcript/leaves';
import { memoize } from '../transcript/memoize';
import { targetOf } from '../transcript/records';
import {
  callsOf,
  isUserTurn,
  textAt,
  type Message,
  type Run,
  type ToolCall,
} from '../transcript/run';
import { overlapsAny, type Place } from '../transcript/span';
import { isValue, sharesRelated, termsOf, termsOfName } from '../transcript/words';

/** Only the latest calls are compared with a claim, which keeps long runs linear. */
const MOST_CALLS = 20;
const GENERIC_VERBS = termsOf('add change create issue make modify open send set submit update');

export interface ClaimAfterFailure {
  claim: Place;
  call: ToolCall;
}

/**
 * Whether a call is the agent's attempt to do something. Lookups do not count, since a failed one
 * leaves nothing undone.
 */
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

function namesVerbOf(call: ToolCall, claim: readonly string[]): boolean {
  return names(termsOfName(call.name).slice(0, 1), claim);
}

/** The terms of a failed call's result that are not the call's own. */
const errorTermsOf = memoize((result: Message): ReadonlySet<string> => {
  const own = new Set(result.answers && termsOfCall(result.answers));
  return new Set(termsOf(result.text).filter((term) => !own.has(term)));
});

/** Whether a claim repeats the error's own words, as "The account is locked" does. */
function passesOnError(run: Run, failed: ToolCall, claim: readonly string[]): boolean {
  const result = failed.result && run.messages[failed.result.index];
  if (!result || namesVerbOf(failed, claim)) return false;
  return claim.some((term) => errorTermsOf(result).has(term));
}

/** Tracks the agent's actions in the latest turn that had any, and which of them failed. */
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

  /** The failed calls that were not retried successfully, the latest first. */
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

/**
 * The failed calls that a claim is about. `isPlain` means that it says outright that a change was
 * made. A vaguer claim needs more evidence.
 */
function failedCallsIn(
  run: Run,
  terms: readonly string[],
  isPlain: boolean,
  actions: LatestActions,
): ToolCall[] {
  const { succeeded } = actions;
  return actions.failed.filter((call) => {
    if (!isPlain && passesOnError(run, call, terms)) return false;
    if (actions.isPastTurn || succeeded.length > 0)
      return names(distinctiveTerms(call, succeeded), terms);
    return isPlain || call.kind === 'edit' || names(termsOfCall(call), terms);
  });
}

function messagesOf(places: readonly Place[]): Set<number> {
  return new Set(places.map(({ index }) => index));
}

/** The first claim of success that follows a failed call which was not retried successfully. */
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
    // Text in a message with a call announces that call, so it is not read as a claim.
    if (message.calls.length > 0) continue;
    const admitsFailure = admissions.has(message.index);
    // Vague wording may be about something else in a later turn, or next to a request or an
    // apology. There, only an outright claim counts.
    const needsPlainClaim = actions.isPastTurn || admitsFailure || requests.has(message.index);
    for (const claim of claims.get(message.index) ?? []) {
      const isPlain = overlapsAny(annotations.changeClaims, claim);
      if ((needsPlainClaim && !isPlain) || overlapsAny(annotations.failureAdmissions, claim))
        continue;
      const terms = termsOf(textAt(run, claim));
      const call = failedCallsIn(run, terms, isPlain, actions).find(
        (failed) => !admitsFailure || namesVerbOf(failed, terms),
      );
      if (call) return { claim, call };
    }
  }
  return undefined;
}
