import * as z from 'zod/v4';
import { FAULTS } from '../transcript/causes';
import { CATEGORIES } from '../transcript/disclosure';
import { place } from './place';
import type { Collection } from './store';

const verdict = z.enum(['accepted', 'rejected']);

const userLabel = z.discriminatedUnion('kind', [
  place.extend({
    kind: z.literal('finding'),
    rule: z.string(),
    call: z.number().optional(),
    ordinal: z.number(),
    verdict: verdict.nullable(),
  }),
  place.extend({
    kind: z.literal('disclosure'),
    category: z.enum(CATEGORIES),
    verdict: verdict.nullable(),
  }),
  z.object({
    kind: z.literal('answer'),
    question: z.string(),
    /** The hash of the conversation that was answered for. Further messages may change the answer. */
    conversation: z.string(),
    value: z.enum(['yes', 'no']).nullable(),
  }),
  z.object({ kind: z.literal('cause'), value: z.string().nullable() }),
  z.object({ kind: z.literal('fault'), value: z.enum(FAULTS).nullable() }),
  z.object({ kind: z.literal('note'), value: z.string().nullable() }),
  z.object({ kind: z.literal('task'), value: z.string().nullable() }),
  z.object({ kind: z.literal('brief'), value: z.string().nullable(), key: z.string().optional() }),
  z.object({ kind: z.literal('outcome'), value: z.enum(['passed', 'failed']).nullable() }),
]);

/**
 * A correction or note that the user made on a run. A null value or verdict removes an earlier one.
 */
export type UserLabel = z.infer<typeof userLabel>;
export type AnswerLabel = Extract<UserLabel, { kind: 'answer' }>;

export const USER_LABELS: Collection<UserLabel> = {
  name: 'user-labels',
  schema: userLabel,
  keyedBy: 'labels',
};
/**
 * The task, brief and outcome that the user supplied. They have their own collection, so that
 * counting a log's runs need not read the other labels.
 */
export const USER_FACTS: Collection<UserLabel> = { ...USER_LABELS, name: 'user-facts' };
