import * as z from 'zod/v4';
import { place } from '../../store/place';
import { CAUSE_NAMES, FAULTS, type CauseId } from '../../transcript/causes';
import { site } from '../schemas';

/** For these rules, the judge writes the finding's message. */
export const MISTAKE_RULES = [
  'false-success',
  'contradicted-reply',
  'unsupported-claim',
  'policy-violation',
] as const;

export const causeId = z.enum(Object.keys(CAUSE_NAMES) as CauseId[]);

/** A change to the agent that would prevent a failure. */
export const fix = z.object({ target: z.enum(['prompt', 'tool', 'task']), change: z.string() });

export const lead = z.object({ index: z.number(), reason: z.string() });

/** Something that the user believed, and that a tool result contradicts. */
const belief = z.object({
  claim: place,
  evidence: place,
  truth: z.string(),
  /** The first reply that gives the true fact. */
  correction: place.optional(),
  /** The call that acted on a decision which the belief affected. */
  action: site.optional(),
});

const mistake = z.object({
  rule: z.enum(MISTAKE_RULES),
  site,
  message: z.string(),
  evidence: site.optional(),
  /** The words of the system prompt that were disobeyed. Some logs keep the prompt outside the messages. */
  policy: z.object({ text: z.string(), site: site.optional() }).optional(),
});

/** What the user should have been told, and the agent's message at which to say it. */
const advice = z.object({ index: z.number(), text: z.string() });

const explanation = z.object({
  headline: z.string(),
  cause: causeId,
  fault: z.enum(FAULTS),
  suspects: z.array(lead),
  fix,
});

/** A judge's reading of one run. Every place in it comes from a quote that was found in the run. */
export const reviewResult = z.object({
  /** The calls that change something, or try to. */
  edits: z.array(site),
  /** The results that report a failure. */
  failures: z.array(place),
  beliefs: z.array(belief),
  mistakes: z.array(mistake),
  shouldHaveSaid: z.array(advice),
  explanation: explanation.optional(),
  /** How many requests it took. More than one means that no request saw the whole run. */
  parts: z.number(),
});

export type ReviewResult = z.infer<typeof reviewResult>;
export type ReviewedBelief = z.infer<typeof belief>;
export type Mistake = z.infer<typeof mistake>;
export type Advice = z.infer<typeof advice>;
export type Fix = z.infer<typeof fix>;
export type Lead = z.infer<typeof lead>;

/** Untold 0.1 named no cause or fix, and gave places to reroll instead of advice. */
export interface ReviewedExplanation extends Partial<z.infer<typeof explanation>> {
  headline: string;
  fault: z.infer<typeof explanation>['fault'];
  suspects: Lead[];
  injectAt?: Lead[];
}

/** A stored review. One that Untold 0.1 stored lacks the fields that its judge was not asked for. */
export interface Review extends Partial<Omit<ReviewResult, 'explanation'>> {
  judge: string;
  /** How many of the judge's items were left out, because their quotes are not in the run. */
  dropped: number;
  explanation?: ReviewedExplanation | undefined;
}
