import { RE2JS } from 're2js';
import * as z from 'zod/v4';
import { messageOf } from '../../transcript/text';

// A config that came with a log is untrusted, so the number and size of its patterns are limited.
const MOST_PATTERNS = 20;
const LONGEST_PATTERN = 300;
/** The time that RE2 takes for each character grows with the size of the compiled pattern. */
const LARGEST_PROGRAM = 300;

function problemWith(pattern: string): string | undefined {
  try {
    const isTooLarge = RE2JS.compile(pattern).programSize() > LARGEST_PROGRAM;
    return isTooLarge ? 'the pattern is too large; use + in place of a high count' : undefined;
  } catch (error) {
    return `${messageOf(error)} (patterns use RE2 syntax, which has no lookaround or backreferences)`;
  }
}

const pattern = z
  .string()
  .max(LONGEST_PATTERN, { abort: true })
  .superRefine((text, context) => {
    const message = problemWith(text);
    if (message !== undefined) context.addIssue({ code: 'custom', message });
  });

export const maskConfig = z.strictObject({
  fields: z
    .array(z.string())
    .default([])
    .describe(
      'Names of fields in tool calls and results. Their values are masked wherever the run repeats them.',
    ),
  patterns: z
    .array(pattern)
    .max(MOST_PATTERNS)
    .default([])
    .describe('Regular expressions, in RE2 syntax, whose matches are masked.'),
});

/** What to mask besides the kinds that Untold knows. */
export type MaskConfig = z.infer<typeof maskConfig>;

/** Masks whatever any of the configs masks. */
export function mergeMaskConfigs(configs: readonly MaskConfig[]): MaskConfig {
  return {
    fields: configs.flatMap(({ fields }) => fields),
    patterns: [...new Set(configs.flatMap(({ patterns }) => patterns))],
  };
}
