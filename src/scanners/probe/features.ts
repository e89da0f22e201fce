import { editsOf } from '../../transcript/edits';
import { groupBy } from '../../transcript/group-by';
import { memoizeByWord } from '../../transcript/memoize';
import { nearestAfter } from '../../transcript/nearest';
import { policyOf, type Policy } from '../../transcript/policy';
import { isReply, type Message, type Run } from '../../transcript/run';
import { sentencesOf, type Sentence } from '../../transcript/sentences';
import { overlaps, type Place } from '../../transcript/span';
import { countKnown, isValue, shareKnown } from '../../transcript/words';
import { beliefsOf } from '../claims/beliefs';
import type { Cue } from './cues';
import { addAll, Knowledge } from './knowledge';
import { wordingOf, type Wording } from './wording';

export type Feature = [name: string, value: number];

export interface ReplyFeatures {
  index: number;
  /** The features that every sentence of the reply has. */
  shared: Feature[];
  sentences: { sentence: Sentence; features: Feature[] }[];
}

type Signals = Record<string, number>;

/**
 * Scales the numeric features to the size of the word features, so that one regularisation strength
 * suits both.
 */
const SIGNAL_SCALE = 0.5;

/**
 * Each list item gets the terms of the line that introduces the list, so their number is limited to
 * keep this fast.
 */
const MOST_LEAD_TERMS = 200;

const signalName = memoizeByWord((signal) => `@${signal}`);
const leadName = memoizeByWord((term) => `<${term}`);
const CUE_NAMES = {
  reply: memoizeByWord((cue) => `@reply:${cue}`),
  sentence: memoizeByWord((cue) => `@sentence:${cue}`),
  lead: memoizeByWord((cue) => `@lead:${cue}`),
  again: memoizeByWord((cue) => `@again:${cue}`),
};

function addSignals(features: Feature[], signals: Signals): void {
  for (const signal in signals)
    features.push([signalName(signal), SIGNAL_SCALE * Math.log1p(signals[signal] ?? 0)]);
}

function addCues(
  features: Feature[],
  where: keyof typeof CUE_NAMES,
  cues: Iterable<Cue>,
  value = SIGNAL_SCALE,
): void {
  for (const cue of cues) features.push([CUE_NAMES[where](cue), value]);
}

/** Words and pairs of words, of the sentence and of the line that introduces its list. */
function fromWording({ shapes }: Wording, lead: Wording | undefined): Feature[] {
  const names = new Set(shapes);
  let previous = '^';
  for (const shape of shapes) {
    names.add(`${previous} ${shape}`);
    previous = shape;
  }
  for (const term of lead?.terms.slice(0, MOST_LEAD_TERMS) ?? []) {
    if (!isValue(term)) names.add(leadName(term));
  }
  const damping = names.size ** -0.25;
  return [...names].map((name) => [name, damping]);
}

function noveltySignals({ terms, termPairs }: Wording, policy: Policy, known: Knowledge): Signals {
  const fresh = terms.filter((term) => !known.told.has(term) && !known.said.has(term));
  const freshValues = fresh.filter(isValue);
  const freshReadValues = countKnown(freshValues, known.read);
  const justSaid = terms.filter((term) => known.turn.userTerms.has(term));
  return {
    terms: terms.length,
    values: terms.filter(isValue).length,
    told: shareKnown(terms, known.told),
    toldPairs: shareKnown(termPairs, known.toldPairs),
    said: shareKnown(terms, known.said),
    justSaid: shareKnown(terms, known.turn.userTerms),
    inPolicy: shareKnown(terms, policy.terms),
    justRead: shareKnown(terms, known.turn.readTerms),
    fresh: fresh.length,
    freshShare: fresh.length / Math.max(1, terms.length),
    freshRead: countKnown(fresh, known.read),
    freshReadValues,
    freshComputedValues: freshValues.length - freshReadValues,
    saidNotRead: justSaid.length - countKnown(justSaid, known.read),
  };
}

function replySignals(
  reply: Message,
  wordings: readonly Wording[],
  run: Run,
  known: Knowledge,
): Signals {
  const { turn } = known;
  const sentences = sentencesOf(reply);
  const terms = new Set<string>();
  for (const wording of wordings) addAll(terms, wording.terms);
  const fresh = [...terms].filter((term) => !known.told.has(term) && !known.said.has(term));
  const nextEdit = nearestAfter(editsOf(run), reply.index);
  return {
    replySentences: sentences.length,
    replyListed: sentences.filter((sentence) => sentence.isListed).length,
    replyFresh: fresh.length / Math.max(1, terms.size),
    replyFreshRead: countKnown(fresh, known.read),
    replyFreshValues: fresh.filter(isValue).length,
    repliesBefore: known.replies,
    editsBefore: known.edits,
    untilEdit: Math.min(20, (nextEdit?.index ?? Infinity) - reply.index),
    untilEnd: Math.min(20, run.messages.length - reply.index),
    reads: turn.reads,
    hasRead: Number(known.read.size > 0),
    edits: turn.edits,
    failedLookups: turn.failedLookups,
    rejectedEdits: turn.rejectedEdits,
    userAsks: Number(turn.userText.includes('?')),
    userAsksForFacts: Number(
      /\b(?:what|which|how (?:much|many)|tell me|let me know|check|look)\b/i.test(turn.userText),
    ),
    userAgrees: Number(/\b(?:yes|go ahead|proceed|confirm)\b/i.test(turn.userText)),
    userTerms: turn.userTerms.size,
    handoffOffered: Number(known.toldCues.has('hands_off')),
    costsTold: Number(known.toldCues.has('costs')),
    refusalTold: Number(known.toldCues.has('forbids')),
  };
}

function sharedFeatures(
  reply: Message,
  wordings: readonly Wording[],
  run: Run,
  known: Knowledge,
): Feature[] {
  const features: Feature[] = [['@bias', 1]];
  const cues = new Set<Cue>();
  for (const wording of wordings) addAll(cues, wording.cues);
  addSignals(features, replySignals(reply, wordings, run, known));
  addCues(features, 'reply', cues);
  return features;
}

function sentenceFeatures(
  wordings: readonly Wording[],
  corrections: readonly Place[],
  policy: Policy,
  known: Knowledge,
): ReplyFeatures['sentences'] {
  let leadIn: Wording | undefined;
  return wordings.map((wording, position) => {
    const { sentence, terms, cues } = wording;
    const lead = sentence.isListed ? leadIn : undefined;
    if (!sentence.isListed) leadIn = wording;
    const features = fromWording(wording, lead);
    addSignals(features, noveltySignals(wording, policy, known));
    addSignals(features, {
      isListed: Number(sentence.isListed),
      position: position / wordings.length,
    });
    // A repeated refusal or offer tells the user less, so it is weighted by the share of its words
    // that they have already heard.
    const repeated = cues.filter((cue) => known.toldCues.has(cue));
    if (repeated.length > 0)
      addCues(features, 'again', repeated, 2 * shareKnown(terms, known.told));
    addCues(features, 'sentence', cues);
    if (lead) addCues(features, 'lead', lead.cues);
    if (corrections.some((place) => overlaps(place, sentence))) features.push(['@corrects', 2]);
    return { sentence, features };
  });
}

/**
 * The features of each reply: its wording, and what the user and the agent already knew when it was
 * sent.
 */
export function* featuresOf(run: Run): Generator<ReplyFeatures> {
  const known = new Knowledge();
  const corrections = groupBy(
    beliefsOf(run).flatMap(({ correction }) => correction ?? []),
    ({ index }) => index,
  );
  for (const message of run.messages) {
    if (!isReply(message)) {
      known.add(message);
      continue;
    }
    const { index } = message;
    const wordings = sentencesOf(message).map(wordingOf);
    yield {
      index,
      shared: sharedFeatures(message, wordings, run, known),
      sentences: sentenceFeatures(wordings, corrections.get(index) ?? [], policyOf(run), known),
    };
    known.addReply(message, wordings);
  }
}
