import type { CallDraft, MessageDraft } from '../../transcript/conversation';
import { canonicalJson, parseStructure } from '../../transcript/json';

// Two records of one event rarely match letter for letter.

/** Gives the same key whether the arguments are written as JSON or as Python prints them. */
export function compact(argumentsText: string): string {
  return argumentsText.replace(/[\s"']/g, '');
}

export function signatureOf({ role, text, calls = [] }: MessageDraft): string {
  return [
    role,
    text.trim(),
    ...calls.map(({ name, argumentsText }) => name + compact(argumentsText)),
  ].join('\n');
}

export function areSame(some: readonly MessageDraft[], others: readonly MessageDraft[]): boolean {
  return some.map(signatureOf).join('\n') === others.map(signatureOf).join('\n');
}

/** Whether a request's history holds some of an earlier answer. */
export function carries(input: readonly MessageDraft[], output: readonly MessageDraft[]): boolean {
  const said = output.filter((each) => isSpeech(each) || makesCalls(each));
  const signatures = new Set(said.map(signatureOf));
  // It is usually the latest, so the search starts at the end.
  return (
    input.findLastIndex(
      (each) => each.role === 'assistant' && signatures.has(signatureOf(each)),
    ) !== -1
  );
}

export function isSpeech({ role, text }: MessageDraft): boolean {
  return role === 'assistant' && text !== '';
}

export function makesCalls({ calls = [] }: MessageDraft): boolean {
  return calls.length > 0;
}

export function lastUserText(input: readonly MessageDraft[]): string {
  return input.findLast(({ role }) => role === 'user')?.text.trim() ?? '';
}

export function eitherHolds(one: string, other: string): boolean {
  return one.includes(other) || other.includes(one);
}

export function lacksArguments({ argumentsText }: CallDraft): boolean {
  return /^\s*(?:\{\s*\}|null)?\s*$/.test(argumentsText);
}

function valuesOf({ argumentsText }: CallDraft): string {
  const parsed = parseStructure(argumentsText);
  return compact(parsed === undefined ? argumentsText : canonicalJson(parsed));
}

/** A layer may put its server's name before the tool's, or wrap the arguments in its own request. */
export function couldBeOneCall(one: CallDraft, other: CallDraft): boolean {
  const [shorter = '', longer = ''] = [one.name, other.name].sort((a, b) => a.length - b.length);
  const prefix = longer.slice(0, longer.length - shorter.length);
  if (!longer.endsWith(shorter) || /[a-z\d]$/i.test(prefix)) return false;
  return (
    lacksArguments(one) || lacksArguments(other) || eitherHolds(valuesOf(one), valuesOf(other))
  );
}
