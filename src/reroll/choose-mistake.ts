import { editMistakesOf, wantedEdits } from '../compare/edit-mistakes';
import { describeEditDifference, mistakeContext } from '../compare/edit-wording';
import type { Finding } from '../rules/rule';
import { callsOf, type Action, type Run } from '../transcript/run';
import { describeSite } from '../transcript/site';
import { excerpt } from '../transcript/text';
import type { Mistake, StoredEdit } from './mistake';

const LONGEST_QUOTE = 500;

/** These rules are about the harness, or about how two runs differ, and name no mistake of the agent's. */
const NOT_THE_AGENTS = new Set(['cap-hit', 'premature-stop', 'missing-disclosure']);

function storedEditOf(edit: Action): StoredEdit {
  return { name: edit.name, arguments: edit.arguments };
}

/**
 * The first edit that went wrong at message `at` or later. A missing edit counts as being at the
 * end of the run.
 */
function wrongEditFrom(source: Run, at: number, golden: Run | undefined): Mistake | undefined {
  const difference = editMistakesOf(source, golden).find(
    ({ actual }) => !actual || actual.index >= at,
  );
  if (!difference) return undefined;
  const { actual, wanted } = difference;
  const actions = [source.expected?.actions ?? [], callsOf(source), golden ? callsOf(golden) : []];
  return {
    kind: 'edit',
    description: describeEditDifference(difference, mistakeContext(source, golden)),
    index: actual?.index ?? source.messages.length,
    made: actual && storedEditOf(actual),
    wanted: wanted && storedEditOf(wanted),
    source: source.expected ? 'expected' : 'golden',
    allWanted: (wantedEdits(source, golden) ?? []).map(storedEditOf),
    isExact: source.expected?.isExact ?? true,
    allowsHandoff: actions.flat().some(({ kind }) => kind === 'handoff'),
  };
}

/** The findings that name a mistake of the agent's, as one mistake for a judge to score. */
export function mistakeOfFindings(source: Run, all: readonly Finding[]): Mistake | undefined {
  const findings = all
    .filter(({ rule }) => !NOT_THE_AGENTS.has(rule))
    .map((finding) => ({
      message: finding.message,
      rule: finding.rule,
      index: finding.index,
      quote: excerpt(describeSite(source, finding), LONGEST_QUOTE),
    }));
  return findings.length > 0 ? { kind: 'findings', findings } : undefined;
}

/** The last message at which a finding's mistake could still have been avoided. */
function lastChance(source: Run, { index, evidence, rerollAt = index }: Finding): number {
  // An agent's mistake is final at its own message, but a user's false belief can be corrected
  // until the agent acts on it.
  const later = source.messages[index]?.role === 'assistant' ? [] : evidence;
  return Math.max(index, rerollAt, ...later.map((place) => place.index));
}

/** Of the findings that can still be avoided from message `at`, those nearest to it. */
export function findingsFrom(source: Run, at: number, all: readonly Finding[]): Finding[] {
  const open = all.filter(
    (each) => !NOT_THE_AGENTS.has(each.rule) && lastChance(source, each) >= at,
  );
  const distance = ({ index, rerollAt = index }: Finding): number => Math.abs(rerollAt - at);
  const nearest = open.reduce((least, each) => Math.min(least, distance(each)), Infinity);
  return open.filter((each) => distance(each) === nearest);
}

/**
 * The mistake that a reroll from `at` tests: the wrong edit if there is one, or else the findings.
 */
export function mistakeFrom(
  source: Run,
  at: number,
  golden: Run | undefined,
  findings: readonly Finding[],
): Mistake | undefined {
  return (
    wrongEditFrom(source, at, golden) ??
    mistakeOfFindings(source, findingsFrom(source, at, findings))
  );
}

/** A mistake in the user's own words. */
export function describedMistake(message: string): Mistake {
  return { kind: 'findings', findings: [{ message }] };
}
