import type { Analysis } from '../analysis/analyse';
import type { MissingFact } from '../compare/missing-information';
import type { PersonalData } from '../scanners/masking/personal-data';
import type { RunStates } from '../store/run-state';
import { effectiveEdits, firstEdit, replyBefore } from '../transcript/edits';
import type { RunRef } from '../transcript/refs';
import { isReply, type Run } from '../transcript/run';
import { sentencesOf } from '../transcript/sentences';
import { overlaps, type Place } from '../transcript/span';
import type { Mistake } from './mistake';
import type { RewriteRequest, WrittenArm } from './rewrite';
import { holdsFacts, rewriteRequest } from './rewrite';
import type { RewriteHints } from './rewrite-hints';
import { loggedReply, type Arm, type Flaw, type Target } from './rollout';

/** The message of a logged run from which rollouts continue, and the edit that they should then make. */
export interface StartPoint {
  ref: RunRef;
  runKey: string;
  states: RunStates;
  source: Run;
  at: number;
  target: Target | undefined;
  eligible: boolean;
  /** What `fixed` is scored against. */
  mistake: Mistake | undefined;
  /** Why the results of every arm from here would mislead. */
  flaws: Flaw[];
}

/** A start point, with what is known of how its reply should change. */
export interface RerollPoint extends StartPoint {
  golden: RunRef | undefined;
  /** What the golden run told its user and this run had not, by `at`. */
  facts: MissingFact[];
  /** Sentences of the logged reply that a tool result contradicts. */
  untrue: string[];
  /** What the review says the user should have been told there. */
  advice: string | undefined;
  hints: RewriteHints;
  /** The personal data to mask when the judge rewrites the reply. Undefined if masking is off. */
  personalData: PersonalData | undefined;
}

export function suggestedIndex(
  source: Run,
  { findings, explanation }: Analysis,
): number | undefined {
  const edit = firstEdit(source);
  const places = [
    ...(explanation?.injectAt ?? []).map(({ index }) => index),
    ...findings.flatMap(({ rerollAt }) => rerollAt ?? []),
  ];
  // FECR scores the first edit, so in a graded run the suggested place must not come after that
  // edit.
  const scoredEdit = source.outcome === 'ungraded' ? undefined : effectiveEdits(source)[0];
  const effective = scoredEdit?.index ?? Infinity;
  return (
    places.find((index) => index <= effective) ?? replyBefore(source, edit)?.index ?? edit?.index
  );
}

export function untrueSentences(source: Run, at: number, { findings }: Analysis): string[] {
  const places = findings.flatMap((finding): Place | Place[] => {
    if (finding.rule === 'missing-state-correction') return finding.evidence;
    return ['contradicted-reply', 'false-success'].includes(finding.rule) ? finding : [];
  });
  const sentences = source.messages
    .slice(at, at + 1)
    .filter(isReply)
    .flatMap(sentencesOf);
  return sentences
    .filter((sentence) => places.some((place) => place.index === at && overlaps(place, sentence)))
    .map(({ text }) => text);
}

export function rewriteRequestAt<Written extends WrittenArm>(
  { source, at, facts, untrue, advice }: RerollPoint,
  arm: Written,
): RewriteRequest & { arm: Written } {
  const inOrder = facts.toSorted((a, b) => a.index - b.index || a.start - b.start);
  const quotes = inOrder.map((fact) => fact.quote);
  const isAdvised = arm === 'golden' && quotes.length === 0 && advice !== undefined;
  return rewriteRequest(arm, source, at, { facts: isAdvised ? [advice] : quotes, untrue });
}

/** Why an arm's reply cannot be written for this run, or undefined if it can. */
export function obstacleTo(point: RerollPoint, arm: Arm, hasJudge: boolean): string | undefined {
  if ((arm !== 'golden' && arm !== 'think') || rewriteRequestAt(point, arm).material.length > 0)
    return undefined;
  if (arm === 'think') return 'the run holds no reasoning up to that reply';
  if (hasJudge && point.mistake) return undefined;
  const lack = point.golden
    ? 'the golden run told its user nothing that this run left out'
    : 'no run of the same task passed';
  return point.mistake
    ? `${lack}, and there is no judge model to write the reply`
    : `nothing was found wrong from that reply on, and ${lack}`;
}

/**
 * The arm that an edited reply belongs to. One that no longer holds the golden information is the user's own.
 * @param drafted The golden reply that the user was given to edit.
 */
export function armOfReply(
  { source, at }: RerollPoint,
  reply: string,
  drafted: string | undefined,
): Arm {
  const logged = (loggedReply(source, at) ?? '').trim();
  if (reply === logged) return 'unchanged';
  if (reply === drafted?.trim()) return 'golden';
  const added = (drafted?.split(/\n|(?<=[.!?]) /) ?? []).filter((part) => !logged.includes(part));
  return added.length > 0 && holdsFacts(reply, added) ? 'golden' : 'custom';
}
