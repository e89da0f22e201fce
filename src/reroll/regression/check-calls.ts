import { actionKey } from '../../compare/edit-diff';
import { tookEffect } from '../../transcript/edits';
import type { Message, ToolCall } from '../../transcript/run';
import { excerpt } from '../../transcript/text';
import type { Expectations, ExpectedCall } from './schema';

const LONGEST_CALL = 300;

export function describeCall(name: string, argumentsText = ''): string {
  return excerpt(`${name} ${argumentsText}`, LONGEST_CALL);
}

export function describeExpected({ tool, arguments: values }: ExpectedCall): string {
  return describeCall(tool, JSON.stringify(values));
}

/**
 * Whether a call fits an expected one. Like edits elsewhere, arguments are compared without ignored
 * keys or the order of unordered lists.
 */
export function matches(expected: ExpectedCall, call: ToolCall): boolean {
  const { tool, arguments: wanted = {}, exact = false } = expected;
  if (call.name !== tool) return false;
  const isCompared = (key: string): boolean => exact || Object.hasOwn(wanted, key);
  const given = Object.entries(call.arguments ?? {}).filter(([key]) => isCompared(key));
  const traits = { ...call, unordered: call.unordered?.map((keys) => keys.filter(isCompared)) };
  return (
    actionKey({ ...traits, arguments: Object.fromEntries(given) }) ===
    actionKey({ ...traits, arguments: wanted })
  );
}

/**
 * Matches each entry with a different call, and removes that call from `calls`. Returns the
 * unmatched entries.
 */
function takeMatches(entries: readonly ExpectedCall[], calls: Set<ToolCall>): ExpectedCall[] {
  const size = ({ arguments: values = {} }: ExpectedCall): number => Object.keys(values).length;
  // An entry with few arguments could otherwise take the only call that fits a stricter one.
  const strictestFirst = entries.toSorted((a, b) => size(b) - size(a));
  return strictestFirst.filter((entry) => {
    const fitting = [...calls].filter((call) => matches(entry, call));
    const call = fitting.find(({ result }) => !result?.rejected) ?? fitting[0];
    return !call || !calls.delete(call);
  });
}

export interface CallCheck {
  /** The first call that the test forbids, and why. */
  violation: { call: ToolCall; reason: string } | undefined;
  /** The entries of `mustCall` that no call has met. */
  missing: ExpectedCall[];
}

/** Checks the calls of the messages that a sample added. */
export function checkCalls(expect: Expectations, messages: readonly Message[]): CallCheck {
  const { mustCall = [], mustNotCall = [], allowedEdits } = expect;
  const calls = messages.flatMap((message) => message.calls);
  const unclaimed = new Set(calls);
  const missing = takeMatches(mustCall, unclaimed);
  takeMatches(allowedEdits ?? [], unclaimed);

  const forbidden = calls.find((call) => mustNotCall.some((entry) => matches(entry, call)));
  const call = forbidden ?? (allowedEdits && [...unclaimed].find(tookEffect));
  if (!call) return { violation: undefined, missing };
  const why = forbidden ? 'which mustNotCall forbids' : 'an edit that the test does not allow';
  const reason = `It called ${describeCall(call.name, call.argumentsText)}, ${why}.`;
  return { violation: { call, reason }, missing };
}
