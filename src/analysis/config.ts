import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import * as z from 'zod/v4';
import { REMOVED_RULES, RULES } from '../rules/registry';
import { describeSeverity, SEVERITIES } from '../rules/rule';
import { maskConfig } from '../scanners/masking/config';
import { TOOL_KINDS } from '../transcript/run';
import { checksConfig } from './check-config';

export const CONFIG_NAME = 'untold.config.json';

const ruleSetting = z.enum([...SEVERITIES, 'on', 'off']).optional();
const ruleSettings = RULES.map((rule) => {
  const description = `${rule.description} Default severity: ${describeSeverity(rule)}`;
  return [rule.name, ruleSetting.describe(description)] as const;
});
const removedRuleSettings = REMOVED_RULES.map((name) => {
  const description =
    'This rule was removed, because it was too often wrong. The setting has no effect.';
  return [name, ruleSetting.meta({ description, deprecated: true })] as const;
});

const toolKind = z.enum(TOOL_KINDS);

const toolTraits = z.strictObject({
  kind: toolKind,
  unordered: z
    .array(z.array(z.string()))
    .optional()
    .describe(
      'Groups of list arguments whose order has no effect. The lists of a group pair up by position.',
    ),
  ignored: z
    .array(z.string())
    .optional()
    .describe('Argument names, at any depth, that have no effect.'),
});

export const configSchema = z.strictObject({
  $schema: z.string().optional(),
  rules: z
    .strictObject(Object.fromEntries([...ruleSettings, ...removedRuleSettings]))
    .default({})
    .describe("Each rule's severity. `on` keeps the rule's own."),
  checks: checksConfig
    .default({})
    .describe('Your own questions, by name. A run for which the judge answers yes has a finding.'),
  tools: z
    .record(
      z.string(),
      z.union(
        [toolKind.transform((kind) => ({ kind })), toolTraits],
        `expected one of ${TOOL_KINDS.join(', ')}, or {"kind": …}`,
      ),
    )
    .default({})
    .describe('What each tool does, by name.'),
  messagesKey: z
    .string()
    .optional()
    .describe(
      'The key of the conversation, where a record holds several lists of messages. Join nested keys with dots.',
    ),
  mask: maskConfig
    .prefault({})
    .describe('More to mask in requests to the judge, in batch files and in reports.'),
});

export type Config = z.infer<typeof configSchema>;

/** The nearest configuration file in a folder or above it. */
export function findConfig(folder: string): string | undefined {
  const path = join(resolve(folder), CONFIG_NAME);
  if (existsSync(path)) return path;
  const parent = resolve(folder, '..');
  return parent === dirname(path) ? undefined : findConfig(parent);
}
