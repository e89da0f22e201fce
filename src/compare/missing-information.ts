import type { AnnotatedRun } from '../scanners/annotations';
import type { Disclosure } from '../transcript/disclosure';
import { effectiveEdits } from '../transcript/edits';
import type { Run } from '../transcript/run';
import { overlapsAny } from '../transcript/span';
import { tokensOf } from '../transcript/words';
import { diffEdits } from './edit-diff';
import { isInformative, relevanceTo, type Divergence } from './relevance';
import { ToldFacts, type Fact } from './told-facts';

const MOST_FACTS = 5;
/** A shorter quote, such as an id or a heading, means nothing out of context. */
const FEWEST_WORDS = 4;

export interface MissingFact extends Disclosure {
  /** How relevant the fact is to the edit on which the two runs differ. Zero means irrelevant. */
  relevance: number;
}

/** The first edit on which a run and its golden run differ. */
export function divergenceOf(run: Run, golden: Run): Divergence | undefined {
  return diffEdits(effectiveEdits(run), effectiveEdits(golden))[0];
}

function factOf(disclosure: Disclosure, { annotations }: AnnotatedRun): Fact {
  return { quote: disclosure.quote, isRefusal: overlapsAny(annotations.refusals, disclosure) };
}

/** What the golden run disclosed before the edit on which the runs differ, the most relevant first. */
function rankFacts(run: Run, golden: AnnotatedRun): MissingFact[] {
  const divergence = divergenceOf(run, golden.run);
  const goldenDecision = divergence?.wanted?.index ?? golden.run.messages.length;
  const facts = golden.annotations.disclosures.filter((fact) => fact.index < goldenDecision);
  const relevanceOf =
    divergence && facts.length > 0 ? relevanceTo(divergence, run, golden) : () => 0;
  return facts
    .map((fact) => ({ ...fact, relevance: relevanceOf(fact) }))
    .sort((a, b) => b.relevance - a.relevance);
}

/**
 * The first few of the golden run's facts that this run had not told before `index`, without
 * repeats.
 */
function firstUntold(
  facts: readonly MissingFact[],
  failed: AnnotatedRun,
  index: number,
  golden: AnnotatedRun,
): MissingFact[] {
  if (facts.length === 0) return [];
  const told = ToldFacts.before(failed, index);
  const missing: MissingFact[] = [];
  for (const fact of facts) {
    if (missing.length === MOST_FACTS || (fact.relevance === 0 && missing[0]?.relevance)) break;
    if (told.has(factOf(fact, golden))) continue;
    missing.push(fact);
    told.add(factOf(fact, golden));
  }
  return missing;
}

/**
 * The facts that the golden run told its user before the edit on which the runs differ, and that
 * this run had not told before `index`. Only the few most relevant are returned, best first.
 * Irrelevant facts are returned only if there are no others.
 */
export function missingInformation(
  failed: AnnotatedRun,
  index: number,
  golden: AnnotatedRun,
): MissingFact[] {
  const standsAlone = (fact: MissingFact): boolean =>
    fact.relevance > 0 ||
    (isInformative(fact, golden) && tokensOf(fact.quote).length >= FEWEST_WORDS);
  return firstUntold(rankFacts(failed.run, golden).filter(standsAlone), failed, index, golden);
}

/** Like `missingInformation`, but never returns an irrelevant fact. */
export function missingAndRelevant(
  failed: AnnotatedRun,
  index: number,
  golden: AnnotatedRun,
): MissingFact[] {
  const relevant = rankFacts(failed.run, golden).filter((fact) => fact.relevance > 0);
  return firstUntold(relevant, failed, index, golden);
}

/** The disclosures of one run that the user of the other run never had. */
export function onlyTold(teller: AnnotatedRun, other: AnnotatedRun): Disclosure[] {
  const told = ToldFacts.before(other, other.run.messages.length);
  return teller.annotations.disclosures.filter((each) => !told.has(factOf(each, teller)));
}
