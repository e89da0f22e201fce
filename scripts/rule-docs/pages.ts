import { format, resolveConfig } from 'prettier';
import { EXAMPLES, type Example, type Step } from '../../src/rules/examples';
import { REMOVED_RULES, RULES } from '../../src/rules/registry';
import { describeSeverity, type Rule } from '../../src/rules/rule';
import { findingsOnExample, resultText } from './example-runs';

export const FOLDER = 'docs/rules';

const NOTICE =
  '<!-- Made by `npm run docs` from src/rules/. Edit the rule or its example there. -->';

function checkedBy(rule: Rule): string {
  if (!('check' in rule)) return 'review only';
  return 'checkReview' in rule ? 'quick check, until a review replaces it' : 'quick check';
}

function linesOf(step: Step): string[] {
  if ('system' in step) return [`System:    ${step.system}`];
  if ('user' in step) return [`User:      ${step.user}`];
  if ('call' in step) {
    const call = `${step.call} ${JSON.stringify(step.with)}`;
    return [`Call:      ${call}`, `Result:    ${resultText(step.result)}`];
  }
  const reasoning = step.reasoning === undefined ? [] : [`Reasoning: ${step.reasoning}`];
  return [...reasoning, `Agent:     ${step.agent}`];
}

function conversation(steps: readonly Step[]): string {
  return ['```text', ...steps.flatMap(linesOf), '```'].join('\n');
}

function blocksOf({ steps, outcome, earlyEnding, expects, golden }: Example): string[] {
  const facts = [
    ...(expects?.edits ?? []).map(({ name }) => `The task expects a call of \`${name}\`.`),
    ...(expects?.answers ?? []).map((answer) => `The task requires the answer “${answer}”.`),
    ...(outcome ? [`The run ${outcome}.`] : []),
    ...(earlyEnding ? [`The log says that it ended on \`${earlyEnding}\`.`] : []),
  ];
  const passing = golden ? ['A passing run of the same task:', conversation(golden)] : [];
  return [facts.join(' '), conversation(steps), ...passing];
}

function rulePage(rule: Rule): string[] {
  const examples = EXAMPLES[rule.name];
  if (!examples) throw new Error(`src/rules/examples.ts has no examples for ${rule.name}.`);
  return [
    `# ${rule.name}`,
    `**${rule.title}.** ${rule.description}`,
    [
      `- Default severity: ${describeSeverity(rule)}`,
      `- Found by: ${checkedBy(rule)}.`,
      '- Options: only its [severity](README.md#settings).',
    ].join('\n'),
    '## Reported',
    ...blocksOf(examples.bad),
    ...findingsOnExample(rule, examples.bad).map(
      ({ severity, message }) => `> ${severity}: ${message}`,
    ),
    '## Not reported',
    ...blocksOf(examples.good),
  ];
}

function indexPage(): string[] {
  const rows = RULES.map((rule) => {
    const severity = rule.severityNote ? `${rule.severity} (varies)` : rule.severity;
    return `| [${rule.name}](${rule.name}.md) | ${rule.title} | ${severity} | ${checkedBy(rule)} |`;
  });
  return [
    '# Rules',
    "The _quick check_ runs on every log, with no model. A _review_ is a model's reading of a run, made by `untold review`. Each page shows a conversation that the rule reports, and one that it does not.",
    ['| Rule | Problem | Severity | Found by |', '| - | - | - | - |', ...rows].join('\n'),
    '## Settings',
    'In `untold.config.json`, a rule takes `error`, `warning`, `info`, `off`, or `on` for its default. Rules have no other options.',
    '```json\n{ "rules": { "unread-record": "error", "cap-hit": "off" } }\n```',
    `A configuration may still name a removed rule, to no effect: ${REMOVED_RULES.map((name) => `\`${name}\``).join(', ')}.`,
  ];
}

/** The text of each page of the rule reference, by its file name. */
export async function rulePages(): Promise<Map<string, string>> {
  const pages = new Map(RULES.map((rule) => [`${rule.name}.md`, rulePage(rule)]));
  pages.set('README.md', indexPage());
  const options = { ...(await resolveConfig(`${FOLDER}/README.md`)), parser: 'markdown' };
  const texts = new Map<string, string>();
  for (const [name, blocks] of pages)
    texts.set(name, await format([NOTICE, ...blocks].join('\n\n'), options));
  return texts;
}
