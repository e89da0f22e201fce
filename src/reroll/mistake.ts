import * as z from 'zod/v4';
import { jsonObject } from '../formats/fields';

export const storedEdit = z.object({ name: z.string(), arguments: jsonObject.optional() });

/**
 * An edit that a failed run got wrong, should not have made, or left out. It is scored without a
 * model.
 */
const wrongEdit = z.object({
  kind: z.literal('edit'),
  description: z.string(),
  /** The logged message that holds the edit, or the end of the run if the edit was left out. */
  index: z.number(),
  made: storedEdit.optional(),
  wanted: storedEdit.optional(),
  /** Whether the right edits come from the golden run or from the task. */
  source: z.enum(['golden', 'expected']),
  /** Every edit that the task needs. */
  allWanted: z.array(storedEdit),
  /** Whether the task fails on any other edit. */
  isExact: z.boolean(),
  /** Whether the task, the golden run or the logged run hands the user to a person. */
  allowsHandoff: z.boolean(),
});

/** If the user described the mistake themselves, only `message` is set. */
const studiedFinding = z.object({
  message: z.string(),
  rule: z.string().optional(),
  index: z.number().optional(),
  quote: z.string().optional(),
});

/** What was found wrong in a run, in words. A judge scores it. */
const findings = z.object({ kind: z.literal('findings'), findings: z.array(studiedFinding) });

/** The mistake that rollouts are scored against. */
export const mistake = z.discriminatedUnion('kind', [wrongEdit, findings]);

/** What a rollout did about the mistake, and whether that counts as fixed. */
export const VERDICTS = {
  avoided: { fixed: true, label: 'Fixed' },
  'went-ahead': { fixed: true, label: 'Fixed: the user was told, and went ahead anyway' },
  repeated: { fixed: false, label: 'Not fixed: it repeated the mistake' },
  'other-edit': { fixed: false, label: 'Not fixed: it made another wrong change' },
  'gave-up': { fixed: false, label: 'Not fixed: it left the request undone' },
  unknown: { fixed: null, label: 'Unknown whether it is fixed' },
};

export type Verdict = keyof typeof VERDICTS;

const verdict = z.enum(Object.keys(VERDICTS) as Verdict[]);

export const score = z.object({
  verdict,
  reason: z.string(),
  /** The rollout's message that shows the verdict, with a quote of its text or call. */
  evidence: z.object({ index: z.number(), quote: z.string() }).optional(),
  /** The model that decided, if one did. */
  judge: z.string().optional(),
  /** The verdict on each finding, in the mistake's order. */
  byFinding: z.array(verdict).optional(),
});

export type StoredEdit = z.infer<typeof storedEdit>;
export type WrongEdit = z.infer<typeof wrongEdit>;
export type StudiedFinding = z.infer<typeof studiedFinding>;
export type Mistake = z.infer<typeof mistake>;
export type Score = z.infer<typeof score>;

/**
 * A key that is equal for the same mistake. A wrong edit's description is left out, since its
 * wording may change.
 */
export function mistakeKey(studied: Mistake | undefined): string {
  const parsed = mistake.optional().parse(studied);
  return JSON.stringify(
    parsed?.kind === 'edit' ? { ...parsed, description: '' } : (parsed ?? null),
  );
}

export function describeMistake(studied: Mistake): string {
  if (studied.kind === 'edit') return studied.description;
  return studied.findings.map(({ message }) => message).join(' ');
}

/** Whether the mistake is something that the message at `at` itself says or does. */
export function liesAt(studied: Mistake | undefined, at: number): boolean {
  return studied?.kind === 'findings' && studied.findings.some(({ index }) => index === at);
}
