import { missingAnswers } from '../rules/missing-answer';
import { groupBy } from '../transcript/group-by';
import { tryParseJson } from '../transcript/json';
import { leavesOf, type JsonLeaf } from '../transcript/leaves';
import { bodyOf, type Run } from '../transcript/run';
import { excerpt } from '../transcript/text';
import { termsOf } from '../transcript/words';
import type { StoredEdit } from './mistake';
import type { Rewrite } from './rewrite';
import { loggedReply, type Flaw } from './rollout';
import type { StartPoint } from './start-point';
import { KnownValues, numbersOf, rounded, valuesIn } from './values';

const LEFT_OUT = 'Its rollouts are left out of the rates.';
const DATE = /^\d{4}-\d\d-\d\d/;
const COUNT = /(?<=^|\s)\d{1,2}(?=\s)/g;
/** At most this many numbers are combined, since with more some pair would give almost any sum. */
const MOST_OPERANDS = 24;

/** A reason why a new reply might do better without the missing information being the cause. */
export interface Doubt {
  warning: string;
  /** Present if the doubt is strong enough to keep the rollouts out of the rates. */
  flaw?: Flaw | undefined;
}

function flawed(flaw: Flaw, fault: string): Doubt {
  return { flaw, warning: `${fault} ${LEFT_OUT}` };
}

/** All that the agent had read, thought or written by the end of the message at `at`. */
export function textsKnownAt(source: Run, at: number): string[] {
  const messages = source.messages
    .slice(0, at + 1)
    .flatMap(({ text, reasoning = '', calls }) => [
      text,
      reasoning,
      ...calls.map((call) => call.argumentsText),
    ]);
  const tools = source.tools.flatMap(({ name, description = '' }) => [name, description]);
  return [source.policy ?? '', ...tools, ...messages];
}

/** The sums and differences of any two of the values, and the product of one with a count in the reply. */
function simpleResultsOf(values: readonly string[], reply: string): Set<number> {
  const numbers = values.slice(0, MOST_OPERANDS).flatMap((value) => numbersOf(value).slice(0, 1));
  const counts = [...new Set(reply.match(COUNT))].map(Number);
  const results = numbers.flatMap((a) => [
    ...numbers.flatMap((b) => [a + b, a - b]),
    ...counts.map((count) => a * count),
  ]);
  return new Set(results.map(rounded));
}

function ungrounded(
  { source, at }: StartPoint,
  reply: string,
  workedOut: readonly number[],
): Doubt[] {
  const known = new KnownValues(textsKnownAt(source, at));
  for (const number of workedOut) known.add(number);
  const shown = valuesIn(`${reply}\n${loggedReply(source, at) ?? ''}`);
  const results = simpleResultsOf(
    shown.filter((value) => known.has(value)),
    reply,
  );
  const unseen = valuesIn(reply).filter(
    (value) => !known.has(value) && !numbersOf(value).some((number) => results.has(number)),
  );
  if (unseen.length === 0) return [];
  const fault = `The reply gives ${excerpt(unseen.join(', '))}, which this run had not retrieved or worked out.`;
  return [flawed('ungrounded', fault)];
}

function gradedAnswers({ source }: StartPoint, reply: string): Doubt[] {
  const terms = termsOf(reply);
  return missingAnswers(source)
    .filter((answer) => termsOf(answer).every((term) => terms.includes(term)))
    .map((answer) =>
      flawed('leak', `The reply gives “${excerpt(answer)}”, which is the graded answer itself.`),
    );
}

function isIdentifier(value: JsonLeaf['value']): value is string {
  return typeof value === 'string' && !DATE.test(value) && valuesIn(value).length > 0;
}

function identifiersOf(edit: StoredEdit | undefined): string[] {
  return leavesOf(edit?.arguments ?? {})
    .map(({ value }) => value)
    .filter(isIdentifier);
}

/** The other values that earlier results have in the same field as one of these. */
function alternativesTo(values: readonly string[], source: Run, at: number): string[] {
  const leaves = source.messages
    .slice(0, at)
    .filter(({ role }) => role === 'tool')
    .flatMap((message) => leavesOf(tryParseJson(bodyOf(message)) ?? null));
  const byField = groupBy(leaves, ({ path }) => path.findLast((step) => typeof step === 'string'));
  return [...byField.values()]
    .map((field) => field.map(({ value }) => value).filter(isIdentifier))
    .filter((field) => field.some((value) => values.includes(value)))
    .flat()
    .filter((value) => !values.includes(value));
}

/**
 * Checks whether the reply names an id that the right edit needs. Listing it among other choices
 * gets a warning, and naming it alone is a leak.
 */
function namedTarget({ source, at, mistake }: StartPoint, reply: string): Doubt[] {
  if (mistake?.kind !== 'edit') return [];
  const spoken = source.messages
    .slice(0, at + 1)
    .filter(({ delivered }) => delivered)
    .map(bodyOf)
    .join('\n');
  const made = identifiersOf(mistake.made);
  const wanted = identifiersOf(mistake.wanted).filter((value) => !made.includes(value));
  // Only values that the run had are checked here, since `ungrounded` reports the others.
  const known = textsKnownAt(source, at).join('\n');
  const named = wanted.filter(
    (value) => reply.includes(value) && known.includes(value) && !spoken.includes(value),
  );
  if (named.length === 0) return [];

  const untold = alternativesTo(named, source, at).filter(
    (value) => !spoken.includes(value) && !wanted.includes(value),
  );
  const names = `The reply names ${excerpt([...new Set(named)].join(', '))}, which the right edit needs`;
  if (untold.length > 0 && !untold.some((value) => reply.includes(value)))
    return [flawed('leak', `${names}, and none of the other choices that the user had not heard.`)];
  return [{ warning: `${names}. A gain may come from the agent reading that, not the user.` }];
}

/** Checks whether a new reply states facts that the run never had, or gives away the answer. */
export function doubtsAbout(
  start: StartPoint,
  { reply, workedOut = [], unsupported = [] }: Omit<Rewrite, 'warnings'>,
): Doubt[] {
  return [
    ...unsupported.map((fact) =>
      flawed('ungrounded', `The judge could not quote this run for “${excerpt(fact)}”.`),
    ),
    ...ungrounded(start, reply, workedOut),
    ...gradedAnswers(start, reply),
    ...namedTarget(start, reply),
  ];
}
