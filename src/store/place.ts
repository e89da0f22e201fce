import * as z from 'zod/v4';

/** A span of a message, as it is stored. */
export const place = z.object({ index: z.number(), start: z.number(), end: z.number() });
