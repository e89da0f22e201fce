import { logistic } from '../../src/scanners/probe/classifier';
import { CATEGORIES, type Category } from '../../src/transcript/disclosure';
import { overlaps } from '../../src/transcript/span';
import type { Example } from './examples';

/** A word seen in fewer tasks says more about those tasks than about disclosure. */
const MIN_TASKS = 5;
const EPOCHS = 25;
const LEARNING_RATE = 0.2;
const PENALTY = 1;
const SMALLEST_WEIGHT = 0.05;

interface Parameter {
  tasks: Set<string>;
  uses: number;
  weight: number;
  squaredGradients: number;
}

interface Row {
  terms: [Parameter, number][];
  target: number;
  importance: number;
}

function rowsOf(example: Example, category: Category, parameters: Map<string, Parameter>): Row[] {
  const labels = example.disclosures.filter((label) => label.category === category);
  const { shared, sentences } = example.reply;
  const targets = sentences.map(({ sentence }) =>
    labels.some((label) => overlaps(label, sentence)),
  );
  // A list of twenty options is one piece of evidence, not twenty.
  const positiveImportance = 2 / Math.sqrt(targets.filter(Boolean).length);
  return sentences.map(({ features }, position) => ({
    terms: [...shared, ...features].map(([name, value]) => {
      const parameter = parameters.get(name) ?? {
        tasks: new Set(),
        uses: 0,
        weight: 0,
        squaredGradients: 1e-3,
      };
      parameters.set(name, parameter);
      parameter.tasks.add(example.task);
      parameter.uses++;
      return [parameter, value];
    }),
    target: Number(targets[position]),
    importance: targets[position] ? positiveImportance : 1,
  }));
}

/** One AdaGrad step on the penalised logistic loss. */
function learnFrom({ terms, target, importance }: Row): void {
  const score = terms.reduce((sum, [parameter, value]) => sum + parameter.weight * value, 0);
  const error = importance * (logistic(score) - target);
  for (const [parameter, value] of terms) {
    const gradient = error * value + (PENALTY * parameter.weight) / parameter.uses;
    parameter.squaredGradients += gradient ** 2;
    parameter.weight -= (LEARNING_RATE * gradient) / Math.sqrt(parameter.squaredGradients);
  }
}

/** A fixed, well-mixed order, so that training always gives the same weights. */
function mixed(rows: readonly Row[]): Row[] {
  const keyed = rows.map((row, position) => ({ row, key: (position * Math.SQRT2) % 1 }));
  return keyed.sort((a, b) => a.key - b.key).map(({ row }) => row);
}

function fitCategory(examples: readonly Example[], category: Category): Map<string, Parameter> {
  const parameters = new Map<string, Parameter>();
  const rows = mixed(examples.flatMap((example) => rowsOf(example, category, parameters)));
  for (const row of rows) row.terms = row.terms.filter(([{ tasks }]) => tasks.size >= MIN_TASKS);
  for (let epoch = 0; epoch < EPOCHS; epoch++) rows.forEach(learnFrom);
  return parameters;
}

export function fitWeights(examples: readonly Example[]): Map<string, number[]> {
  const fits = CATEGORIES.map((category) => fitCategory(examples, category));
  const entries = [...(fits[0]?.keys() ?? [])]
    .sort()
    .map((name): [string, number[]] => [
      name,
      fits.map((fit) => Number(fit.get(name)?.weight.toFixed(2))),
    ]);
  return new Map(
    entries.filter(([, weights]) => weights.some((w) => Math.abs(w) >= SMALLEST_WEIGHT)),
  );
}
