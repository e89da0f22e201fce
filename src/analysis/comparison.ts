import { align, type AlignedBlock } from '../compare/alignment';
import { diffEdits } from '../compare/edit-diff';
import { missingAndRelevant, onlyTold, type MissingFact } from '../compare/missing-information';
import type { Divergence } from '../compare/relevance';
import type { Disclosure } from '../transcript/disclosure';
import { effectiveEdits } from '../transcript/edits';
import type { LoadedRun } from './loaded-run';

/** A comparison of two runs. The right one is taken to be the better. */
export interface Comparison {
  blocks: AlignedBlock[];
  edits: Divergence[];
  /**
   * The relevant facts that only the right run told before the first edit on which the runs differ.
   */
  missing: MissingFact[];
  /** Everything that only one of the two told its user. */
  onlyLeft: Disclosure[];
  onlyRight: Disclosure[];
}

export function compare(left: LoadedRun, right: LoadedRun): Comparison {
  const edits = diffEdits(effectiveEdits(left.run), effectiveEdits(right.run));
  const decision = edits[0]?.actual?.index ?? left.run.messages.length;
  return {
    blocks: align(left.run, right.run),
    edits,
    missing: missingAndRelevant(left, decision, right),
    onlyLeft: onlyTold(left, right),
    onlyRight: onlyTold(right, left),
  };
}
