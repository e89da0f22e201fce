import type { Disclosure } from '../transcript/disclosure';
import { effectiveEdits } from '../transcript/edits';
import type { Run } from '../transcript/run';
import { tokensOf } from '../transcript/words';
import { diffEdits } from './edit-diff';
import { Hearing } from './hearing';
import { informs, relevanceTo, type Divergence } from './relevance';

const MOST_FACTS = 5;
/** A bare id or heading, taken from its list, tells nobody anything. */
const FEWEST_WORDS = 4;

export interface MissingFact extends Disclosure {
  /** How strongly it bears on the edit on which the two runs part. Zero is not at all. */
  relevance: number;
}

/** The first edit on which a run and its golden run part. */
export function divergenceOf(run: Run, golden: Run): Divergence | undefined {
  return diffEdits(effectiveEdits(run), effectiveEdits(golden))[0];
}

/** What the golden run disclosed before the edit on which the runs part, the most relevant first. */
function rankFacts(run: Run, golden: Run, disclosures: readonly Disclosure[]): MissingFact[] {
  const divergence = divergenceOf(run, golden);
  const goldenDecision = divergence?.wanted?.index ?? golden.messages.length;
  const facts = disclosures.filter((fact) => fact.index < goldenDecision);
  const relevanceOf =
    divergence && facts.length > 0 ? relevanceTo(divergence, run, golden) : () => 0;
  return facts
    .map((fact) => ({ ...fact, relevance: relevanceOf(fact) }))
    .sort((a, b) => b.relevance - a.relevance);
}

function firstUnheard(facts: readonly MissingFact[], run: Run, index: number): MissingFact[] {
  if (facts.length === 0) return [];
  const hearing = Hearing.before(run, index);
  const missing: MissingFact[] = [];
  for (const fact of facts) {
    if (missing.length === MOST_FACTS || (fact.relevance === 0 && missing[0]?.relevance)) break;
    if (hearing.covers(fact.quote)) continue;
    missing.push(fact);
    hearing.add(fact.quote);
  }
  return missing;
}

/**
 * What the golden run told its user before the edit on which the runs part, and this run's user
 * did not have before `index`: the few most relevant, best first. Facts of no relevance are given
 * only where there are no others.
 */
export function missingInformation(
  run: Run,
  index: number,
  golden: Run,
  disclosures: readonly Disclosure[],
): MissingFact[] {
  const standsAlone = (fact: MissingFact): boolean =>
    fact.relevance > 0 || (informs(fact) && tokensOf(fact.quote).length >= FEWEST_WORDS);
  return firstUnheard(rankFacts(run, golden, disclosures).filter(standsAlone), run, index);
}

/** The missing information, without any fact of no relevance. */
export function missingAndRelevant(
  run: Run,
  index: number,
  golden: Run,
  disclosures: readonly Disclosure[],
): MissingFact[] {
  const relevant = rankFacts(run, golden, disclosures).filter((fact) => fact.relevance > 0);
  return firstUnheard(relevant, run, index);
}

/** The disclosures that the user of the other run never had. */
export function onlyTold(disclosures: readonly Disclosure[], other: Run): Disclosure[] {
  const hearing = Hearing.before(other, other.messages.length);
  return disclosures.filter(({ quote }) => !hearing.covers(quote));
}
