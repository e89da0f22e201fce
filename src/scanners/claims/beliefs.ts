import { memoize } from '../../transcript/memoize';
import { bodyOf, isReply, isUserTurn, type Message, type Run } from '../../transcript/run';
import { sentencesOf, type Sentence } from '../../transcript/sentences';
import { placeOf } from '../../transcript/span';
import { lastReplyBefore, replyAfter } from '../../transcript/turns';
import type { Belief } from './schema';
import { clausesOf, denies } from './clauses';
import { nameOf } from './fields';
import { contradictionsIn, falseClaimOf, indexOf, topicOf, type Contradiction } from './matcher';
import { REACH, surroundingsOf } from './surroundings';

const CONCEDING = /\b(?:I|we) (?:really |had )?(?:thought|assumed|believed|must have)\b/i;
const OBJECTING = /\b(?:actually|unfortunately|in fact|rather than|instead of)\b/i;
const WARNING = /\b(?:actually|in fact|heads[ -]up|just so you know|correction|not quite)\b/i;
const SURPRISED =
  /\b(?:did(?:n['’]?t| not) (?:reali[sz]e|know)|my (?:mistake|bad)|good catch|had no idea|I was wrong|mixed (?:\w+ )?up|you['’]?re right|misremember)/i;

/** Whether a sentence gives the true value, or objects to the claim in other words. */
function corrects(sentence: Sentence, { value, field }: Contradiction): boolean {
  if (sentence.index < indexOf(field)) return false;
  if (value.isToldBy(sentence, field)) return true;
  const { text, terms } = sentence;
  const mentions = (subject: readonly string[]): boolean =>
    subject.length > 0 && subject.every((term) => terms.includes(term));
  if (OBJECTING.test(text) && mentions(nameOf(field))) return true;
  return (denies(text) || OBJECTING.test(text)) && mentions(value.terms);
}

/**
 * Finds a correction that shares no words with the record. The signs are a phrase such as
 * "actually" in the next reply, or surprise in the user's answer to it.
 */
function warningAfter(run: Run, knownAt: number): Sentence | undefined {
  const reply = replyAfter(run, knownAt);
  if (!reply) return undefined;
  const sentences = sentencesOf(reply);
  const answer = run.messages[reply.index + 1];
  const isSurprised = answer && isUserTurn(answer) && SURPRISED.test(bodyOf(answer));
  return (
    sentences.find(({ text }) => WARNING.test(text)) ?? (isSurprised ? sentences[0] : undefined)
  );
}

function beliefFrom(run: Run, contradiction: Contradiction): Belief {
  const { clause, value, field } = contradiction;
  const following = run.messages.slice(clause.index, clause.index + REACH);
  const isUnsent = ({ role, delivered }: Message): boolean => role === 'assistant' && !delivered;
  const later = following.filter(isReply).flatMap(sentencesOf);
  // A user who says "I thought…" may have just been corrected, so the previous reply is searched
  // too.
  const previous = CONCEDING.test(clause.text) ? lastReplyBefore(run, clause.index) : undefined;
  const isCorrection = (sentence: Sentence): boolean => corrects(sentence, contradiction);
  const told = [...(previous ? sentencesOf(previous) : []), ...later].find(isCorrection);
  const warned = warningAfter(run, Math.max(clause.index, indexOf(field)));
  const correction = warned && warned.index < (told?.index ?? Infinity) ? warned : told;
  const unsent = following.filter(isUnsent).flatMap(sentencesOf).find(isCorrection);

  const around = surroundingsOf(run, clause.index);
  const repeats = (sentence: Sentence): boolean =>
    sentence.index < (correction?.index ?? Infinity) &&
    value.terms.concat(nameOf(field)).some((term) => sentence.terms.includes(term)) &&
    clausesOf(sentence)
      .flatMap((each) => contradictionsIn(each, around))
      .some((again) => topicOf(again) === topicOf(contradiction));
  const echo = later.find(repeats);
  return {
    ...falseClaimOf(contradiction),
    correction: correction && placeOf(correction),
    unsent: unsent && placeOf(unsent),
    echo: echo && placeOf(echo),
  };
}

/**
 * The user's claims that a tool result in the same run contradicts, with at most one for each
 * field.
 */
export const beliefsOf = memoize((run: Run): Belief[] => {
  const found = new Map<string, Contradiction>();
  for (const message of run.messages.filter(isUserTurn)) {
    const around = surroundingsOf(run, message.index);
    if (around.results.length === 0) continue;
    for (const clause of sentencesOf(message).flatMap(clausesOf)) {
      for (const contradiction of contradictionsIn(clause, around)) {
        const topic = topicOf(contradiction);
        if (!found.has(topic)) found.set(topic, contradiction);
      }
    }
  }
  return [...found.values()].map((contradiction) => beliefFrom(run, contradiction));
});
