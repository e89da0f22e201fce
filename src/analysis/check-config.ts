import * as z from 'zod/v4';
import { REMOVED_RULES, RULES } from '../rules/registry';
import { SEVERITIES, type Severity } from '../rules/rule';
import { LONGEST_QUESTION, normaliseQuestion } from '../transcript/question';

const CHECK_NAME = /^[\p{L}\p{N}][\p{L}\p{N}_-]{0,59}$/u;
const RULE_NAMES = new Set([...RULES.map(({ name }) => name), ...REMOVED_RULES]);

export const DEFAULT_CHECK_SEVERITY = 'warning';

/** Why a check cannot have this name, if it cannot. */
export function problemWithCheckName(name: string): string | undefined {
  if (RULE_NAMES.has(name)) return 'A built-in rule has that name. Choose another';
  if (CHECK_NAME.test(name)) return undefined;
  return 'Name a check with up to 60 letters, digits and hyphens, as in promised-refund-date';
}

const check = z.strictObject({
  question: z
    .string()
    .trim()
    .min(1)
    .max(LONGEST_QUESTION)
    .describe('A question about one run, worded so that yes is the problem.'),
  severity: z
    .enum([...SEVERITIES, 'off'])
    .default(DEFAULT_CHECK_SEVERITY)
    .describe('The severity of a yes.'),
});

export const checksConfig = z.record(z.string(), check).check(
  z.superRefine(
    (checks, context) => {
      for (const name of Object.keys(checks)) {
        const message = problemWithCheckName(name);
        if (message !== undefined) context.addIssue({ code: 'custom', path: [name], message });
      }
    },
    // The names are checked even if an entry is wrong, so that one pass finds all that is invalid.
    { when: ({ value }) => typeof value === 'object' && value !== null && !Array.isArray(value) },
  ),
);

/** A question that is saved in the configuration, and acts as a rule. */
export interface SavedCheck {
  name: string;
  question: string;
  severity: Severity;
}

/** The checks that are not turned off. */
export function activeChecks(checks: z.infer<typeof checksConfig>): SavedCheck[] {
  return Object.entries(checks).flatMap(([name, { question, severity }]) =>
    severity === 'off' ? [] : { name, question: normaliseQuestion(question), severity },
  );
}
