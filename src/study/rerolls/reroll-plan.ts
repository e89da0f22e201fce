import type { MissingFact } from '../../compare/missing-information';
import type { ChatModel } from '../../models/chat-model';
import type { Rewrite, RewriteRequest, WrittenArm } from '../../reroll/arms';
import {
  REWRITE_PROMPT_VERSION,
  rewriteByInsertion,
  rewriteRequest,
  rewriteWithJudge,
} from '../../reroll/arms';
import type { Arm, Target } from '../../reroll/rollout';
import { isEligible, targetOfReroll } from '../../reroll/target';
import { REWRITES } from '../../store/collections';
import { contentKey, Store } from '../../store/store';
import { effectiveEdits, firstEdit, replyBefore } from '../../transcript/edits';
import { isReply, type Run } from '../../transcript/run';
import { sentencesOf } from '../../transcript/sentences';
import { overlaps, type Place } from '../../transcript/span';
import type { Analysis, Lens } from '../analyst';
import type { RunRef } from '../refs';
import type { Study } from '../study';

/** Where a conversation leaves its log, and what it should then do. */
export interface Departure {
  ref: RunRef;
  runKey: string;
  source: Run;
  at: number;
  target: Target | undefined;
  eligible: boolean;
}

export interface RerollPlan extends Departure {
  golden: RunRef | undefined;
  /** What the golden run told its user and this run had not, by `at`. */
  facts: MissingFact[];
  /** Sentences of the logged reply that a tool result contradicts. */
  untrue: string[];
}

export interface RerollChoices extends Lens {
  at?: number | undefined;
}

function suggestedIndex(source: Run, { findings, explanation }: Analysis): number | undefined {
  const edit = firstEdit(source);
  // A reroll is scored by its first edit, so a place ahead of that edit comes first.
  const places = [
    ...(explanation?.injectAt ?? []).map(({ index }) => index),
    ...findings.flatMap(({ rerollAt }) => rerollAt ?? []),
  ];
  const effective = effectiveEdits(source)[0]?.index ?? Infinity;
  return (
    places.find((index) => index <= effective) ?? replyBefore(source, edit)?.index ?? edit?.index
  );
}

function untrueSentences(source: Run, at: number, { findings }: Analysis): string[] {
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

/** Throws, saying why, if the run cannot be rerolled at that place. */
export async function planReroll(
  study: Study,
  ref: RunRef,
  choices: RerollChoices,
): Promise<RerollPlan> {
  const [source, runKey, analysis] = await Promise.all([
    study.run(ref),
    study.runKey(ref),
    study.analyse(ref, choices),
  ]);
  const at = choices.at ?? suggestedIndex(source, analysis);
  if (at === undefined) throw new Error(`Run ${ref.run} has no reply to reroll.`);
  if (source.messages[at]?.role !== 'assistant') {
    throw new Error(
      `Message ${at} of run ${ref.run} is not the agent's. Choose one of its replies.`,
    );
  }

  const golden = choices.golden ?? (await study.goldens(ref))[0]?.ref;
  const target = targetOfReroll(source, at, golden && (await study.run(golden)));
  const facts = golden ? await study.missingFacts(ref, at, golden, choices.probe) : [];
  const untrue = untrueSentences(source, at, analysis);
  return {
    ref,
    runKey,
    source,
    at,
    golden,
    facts,
    untrue,
    target,
    eligible: isEligible(source, at, target),
  };
}

function requestOf({ source, at, facts, untrue }: RerollPlan, arm: WrittenArm): RewriteRequest {
  const inOrder = facts.toSorted((a, b) => a.index - b.index || a.start - b.start);
  return rewriteRequest(arm, source, at, { facts: inOrder.map((fact) => fact.quote), untrue });
}

/** Why an arm has nothing to work with in this run, if it has nothing. */
export function obstacleTo(plan: RerollPlan, arm: Arm): string | undefined {
  if ((arm !== 'golden' && arm !== 'think') || requestOf(plan, arm).material.length > 0)
    return undefined;
  if (arm === 'think') return 'the run holds no reasoning up to that reply';
  if (!plan.golden) return 'no run of the same task passed';
  return 'the golden run told its user nothing that this run left out';
}

function rewriteKey(plan: RerollPlan, arm: WrittenArm, judge: string): string {
  return contentKey([requestOf(plan, arm), judge, REWRITE_PROMPT_VERSION]);
}

/** The arm's reply, where no request is needed for it. */
export function knownRewrite(
  plan: RerollPlan,
  arm: WrittenArm,
  judge: string | undefined,
): Rewrite | undefined {
  if (judge === undefined) return rewriteByInsertion(requestOf(plan, arm));
  const key = rewriteKey(plan, arm, judge);
  return new Store(plan.ref.log)
    .read(REWRITES, plan.runKey)
    .values.find((each) => each.key === key);
}

/** The arm's reply. A judge's is stored, so that more samples continue from the same text. */
export async function rewriteFor(
  plan: RerollPlan,
  arm: WrittenArm,
  judge: ChatModel | undefined,
  signal: AbortSignal,
): Promise<Rewrite> {
  if (!judge) return rewriteByInsertion(requestOf(plan, arm));
  const stored = knownRewrite(plan, arm, judge.name);
  if (stored) return stored;
  const rewrite = await rewriteWithJudge(requestOf(plan, arm), judge, signal);
  const key = rewriteKey(plan, arm, judge.name);
  await new Store(plan.ref.log).write(REWRITES, plan.runKey, key, { key, ...rewrite });
  return rewrite;
}
