import { runFrom } from '../../src/formats/format';
import type { Example, Step } from '../../src/rules/examples';
import { findingsOf } from '../../src/rules/registry';
import type { Finding, Rule } from '../../src/rules/rule';
import { annotate } from '../../src/scanners/annotations';
import type { MessageDraft } from '../../src/transcript/conversation';
import type { Domain, Run } from '../../src/transcript/run';

export const EXAMPLE_TOOLS: Domain = {
  get_hours: { kind: 'read' },
  get_pass: { kind: 'read' },
  cancel_pass: { kind: 'edit' },
  renew_pass: { kind: 'edit' },
  transfer_pass: { kind: 'edit' },
};

export function resultText(result: object | string): string {
  return typeof result === 'string' ? result : JSON.stringify(result);
}

function draftsOf(step: Step): MessageDraft[] {
  if ('system' in step) return [{ role: 'system', text: step.system }];
  if ('user' in step) return [{ role: 'user', text: step.user }];
  if ('agent' in step) return [{ role: 'assistant', text: step.agent, reasoning: step.reasoning }];
  const call = { name: step.call, argumentsText: JSON.stringify(step.with) };
  return [
    { role: 'assistant', text: '', calls: [call] },
    { role: 'tool', text: resultText(step.result) },
  ];
}

function runOf({ steps, outcome = 'ungraded', earlyEnding, expects }: Example, tools: Domain): Run {
  const expected = expects && {
    actions: expects.edits ?? [],
    answers: expects.answers ?? [],
    isExact: true,
  };
  const messages = steps.flatMap(draftsOf);
  const policy = messages.find(({ role }) => role === 'system')?.text;
  return runFrom({ outcome, earlyEnding, expected, policy, messages }, 0, tools);
}

/** What the quick check of one rule reports on an example. */
export function findingsOnExample(rule: Rule, example: Example, tools = EXAMPLE_TOOLS): Finding[] {
  const golden = example.golden && runOf({ steps: example.golden, outcome: 'passed' }, tools);
  const context = { ...annotate(runOf(example, tools)), golden: golden && annotate(golden) };
  return findingsOf(context, {}).filter((finding) => finding.rule === rule.name);
}
