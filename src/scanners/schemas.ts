import * as z from 'zod/v4';
import { place } from '../store/place';
import { CATEGORIES } from '../transcript/disclosure';

// The shapes that several scanners' results share.

export const site = place.extend({ call: z.number().optional() });

/** What each of the probes gives. */
export const probeResult = z.object({
  disclosures: z.array(place.extend({ category: z.enum(CATEGORIES), quote: z.string() })),
});

export type ProbeResult = z.infer<typeof probeResult>;
