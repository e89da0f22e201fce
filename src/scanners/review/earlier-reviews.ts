import * as z from 'zod/v4';
import { place } from '../../store/place';
import { FAULTS } from '../../transcript/causes';
import { editsOf } from '../../transcript/edits';
import { nearestAfter } from '../../transcript/nearest';
import type { Run } from '../../transcript/run';
import { siteOf } from '../../transcript/site';
import { stamp } from '../stored-results';
import { lead, type Review, type ReviewedBelief } from './schema';

// Untold 0.1 asked a judge for false beliefs and for an explanation in separate requests, and
// stored them separately.

const belief = z.object({
  claim: place,
  evidence: place,
  truth: z.string(),
  matters: z.boolean(),
  correction: place.optional(),
});

export const EARLIER_BELIEFS = {
  name: 'judge-beliefs',
  schema: stamp.extend({ beliefs: z.array(belief) }),
};

export const EARLIER_EXPLANATIONS = {
  name: 'judge-reviews',
  schema: stamp.extend({
    review: z
      .object({
        headline: z.string(),
        fault: z.enum(FAULTS),
        suspects: z.array(lead),
        injectAt: z.array(lead),
      })
      .optional(),
  }),
};

/** Untold 0.1 did not store which call a belief affected, so the next edit is assumed. */
function withAction(run: Run, stored: z.infer<typeof belief>): ReviewedBelief {
  const edit = nearestAfter(editsOf(run), Math.max(stored.claim.index, stored.evidence.index));
  return { ...stored, action: edit && siteOf(run, edit) };
}

/** Combines the two results of Untold 0.1 into one review. Undefined if neither is stored. */
export function reviewFromEarlier(
  run: Run,
  beliefs: z.infer<typeof EARLIER_BELIEFS.schema> | undefined,
  explanation: z.infer<typeof EARLIER_EXPLANATIONS.schema> | undefined,
): Review | undefined {
  const judge = explanation?.judge ?? beliefs?.judge;
  if (judge === undefined) return undefined;
  return {
    judge,
    dropped: (beliefs?.dropped ?? 0) + (explanation?.dropped ?? 0),
    beliefs: beliefs?.beliefs.filter(({ matters }) => matters).map((each) => withAction(run, each)),
    explanation: explanation?.review,
  };
}
