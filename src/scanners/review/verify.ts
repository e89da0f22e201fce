import { groupBy } from '../../transcript/group-by';
import { isReply, isUserTurn, type Message, type Run } from '../../transcript/run';
import { siteOf, type Site } from '../../transcript/site';
import { excerpt } from '../../transcript/text';
import { findQuote, placeOfQuote, siteOfQuote, type Quotation } from '../quotes';
import type { ReviewAnswer } from './prompt';
import type { Mistake, ReviewedBelief, ReviewResult } from './schema';

const LONGEST_SENTENCE = 400;
const MOST_SUSPECTS = 3;

const isResult = ({ role }: Message): boolean => role === 'tool';
const isAgents = ({ role }: Message): boolean => role === 'assistant';
const isAny = (): boolean => true;

function sentence(text: string): string {
  return excerpt(text, LONGEST_SENTENCE);
}

/**
 * The calls that a quote refers to. A quote of just a tool's name refers to all of the message's
 * calls to that tool.
 */
function callsQuoted(run: Run, { index, quote }: Quotation): Site[] {
  const calls = run.messages[index]?.calls ?? [];
  const named = calls.filter(({ name }) => name === quote.trim());
  if (named.length > 0) return named.map((call) => siteOf(run, call));
  const site = siteOfQuote(run, { index, quote }, isAny);
  return site?.call === undefined ? [] : [site];
}

function verifyBelief(run: Run, said: ReviewAnswer['beliefs'][number]): ReviewedBelief | undefined {
  const claim = placeOfQuote(run, said.claim, isUserTurn);
  const evidence = placeOfQuote(run, said.record, isResult);
  const correction = said.correction ? placeOfQuote(run, said.correction, isReply) : undefined;
  // If the judge quotes a correction that is not in the run, the belief is dropped, since it is
  // unknown whether the user was told.
  if (!claim || !evidence || (said.correction && !correction)) return undefined;
  const [action] = said.action ? callsQuoted(run, said.action) : [];
  return { claim, evidence, truth: sentence(said.truth), correction, action };
}

/** The broken rule in the prompt's own words, and its place if the prompt is one of the messages. */
function findInPolicy(run: Run, quote: string): { text: string; site?: Site } | undefined {
  for (const { index, text } of run.messages.filter(({ role }) => role === 'system')) {
    const span = findQuote(text, quote);
    if (span) return { text: text.slice(span.start, span.end), site: { index, ...span } };
  }
  const { policy = '' } = run;
  const span = findQuote(policy, quote);
  return span && { text: policy.slice(span.start, span.end) };
}

function verifyMistake(run: Run, said: ReviewAnswer['mistakes'][number]): Mistake | undefined {
  const { rule, at } = said;
  const evidence = said.evidence ? siteOfQuote(run, said.evidence, isAny) : undefined;
  const message = sentence(said.message);
  if (rule === 'policy-violation') {
    const site = callsQuoted(run, at)[0] ?? placeOfQuote(run, at, isAny);
    const broken = findInPolicy(run, said.policyQuote ?? '');
    const isByAgent = run.messages[at.index]?.role === 'assistant';
    if (!site || !broken || !isByAgent) return undefined;
    return { rule, site, message, evidence, policy: broken };
  }
  const site = placeOfQuote(run, at, isReply);
  const needsEvidence = rule === 'contradicted-reply' || said.evidence !== null;
  return site && (evidence || !needsEvidence) ? { rule, site, message, evidence } : undefined;
}

function verifyExplanation(
  run: Run,
  said: NonNullable<ReviewAnswer['explanation']>,
): ReviewResult['explanation'] {
  const quoted = said.suspects.filter((suspect) => siteOfQuote(run, suspect, isAny));
  const suspects = [...groupBy(quoted, ({ index }) => index).values()]
    .slice(0, MOST_SUSPECTS)
    .map(([{ index, reason }]) => ({ index, reason: sentence(reason) }));
  if (suspects.length === 0 || said.headline.trim() === '') return undefined;
  const fix = { target: said.fix.target, change: sentence(said.fix.change) };
  return { ...said, headline: sentence(said.headline), suspects, fix };
}

/** Keeps the items whose quotes are in the run, and counts the rest as dropped. */
export function verifyAnswer(
  run: Run,
  answer: ReviewAnswer,
): { result: ReviewResult; dropped: number } {
  let dropped = 0;
  const keep = <Said, Kept>(items: Said[], verify: (item: Said) => Kept | undefined): Kept[] => {
    const kept = items.map(verify).filter((item) => item !== undefined);
    dropped += items.length - kept.length;
    return kept;
  };
  const edits = keep(answer.edits, (edit) => {
    const calls = callsQuoted(run, edit);
    return calls.length > 0 ? calls : undefined;
  });
  const result = {
    edits: edits.flat(),
    failures: keep(answer.failures, (failure) => placeOfQuote(run, failure, isResult)),
    beliefs: keep(answer.beliefs, (belief) => verifyBelief(run, belief)),
    mistakes: keep(answer.mistakes, (mistake) => verifyMistake(run, mistake)),
    shouldHaveSaid: answer.shouldHaveSaid
      .filter(({ index }) => run.messages[index] && isAgents(run.messages[index]))
      .map(({ index, text }) => ({ index, text: excerpt(text, 2 * LONGEST_SENTENCE) })),
    explanation: keep(answer.explanation ? [answer.explanation] : [], (explanation) =>
      verifyExplanation(run, explanation),
    )[0],
    parts: 1,
  };
  return { result, dropped };
}
