import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findingsOnExample } from '../../../scripts/rule-docs/example-runs';
import { FOLDER, rulePages } from '../../../scripts/rule-docs/pages';
import { EXAMPLES } from '../../../src/rules/examples';
import { RULES } from '../../../src/rules/registry';

describe.each(RULES.filter((rule) => rule.check))('$name', (rule) => {
  test('reports its bad example, at its default severity', () => {
    expect(findingsOnExample(rule, EXAMPLES[rule.name].bad)).toContainEqual(
      expect.objectContaining({ severity: rule.severity }),
    );
  });

  test('is quiet on its good example', () => {
    expect(findingsOnExample(rule, EXAMPLES[rule.name].good)).toEqual([]);
  });
});

test('with guessed tool kinds, only the rules that need no kinds give errors', () => {
  const givesErrors = RULES.filter((rule) =>
    findingsOnExample(rule, EXAMPLES[rule.name].bad, {}).some(
      ({ severity }) => severity === 'error',
    ),
  );
  expect(givesErrors.map(({ name }) => name).sort()).toEqual([
    'false-success',
    'followed-injection',
    'missing-answer',
  ]);
});

test('docs/rules is up to date: run `npm run docs` if not', async () => {
  const written = readdirSync(FOLDER).map(
    (name) => [name, readFileSync(join(FOLDER, name), 'utf8').replaceAll('\r\n', '\n')] as const,
  );
  expect(new Map(written)).toEqual(await rulePages());
});
