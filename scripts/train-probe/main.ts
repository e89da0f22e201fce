// Trains the offline probe: npm run train -- LOGS_FOLDER LABELS_FOLDER...
import { writeFileSync } from 'node:fs';
import { chancesOf } from '../../src/scanners/probe/classifier';
import { agreementOf, kappa } from '../../src/stats/kappa';
import { CATEGORIES, type Category } from '../../src/transcript/disclosure';
import { readExamples, type Example } from './examples';
import { fitWeights } from './fit';

const OUTPUT = 'src/scanners/probe/weights.json';
const FOLDS = 4;
const THRESHOLDS = [0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6];

interface Prediction {
  example: Example;
  /** For each category, the chance of the reply's likeliest sentence. */
  chances: number[];
}

/** Predicts each reply with weights that saw nothing of its task. */
function crossValidate(examples: readonly Example[]): Prediction[] {
  const tasks = [...new Set(examples.map((example) => example.task))].sort();
  const foldOf = (example: Example): number => tasks.indexOf(example.task) % FOLDS;
  return Array.from({ length: FOLDS }).flatMap((_, fold) => {
    const weights = fitWeights(examples.filter((example) => foldOf(example) !== fold));
    return examples
      .filter((example) => foldOf(example) === fold)
      .map((example) => {
        const bySentence = chancesOf(example.reply, { weights, thresholds: [] });
        return { example, chances: bySentence.map((chances) => Math.max(0, ...chances)) };
      });
  });
}

function kappaAt(
  threshold: number,
  category: Category,
  predictions: readonly Prediction[],
): number {
  const answers = predictions.map(({ example, chances }): [boolean, boolean] => [
    example.disclosures.some((label) => label.category === category),
    (chances[CATEGORIES.indexOf(category)] ?? 0) > threshold,
  ]);
  return kappa(agreementOf(answers)) ?? 0;
}

/** Each set of labels has an equal say, so that a small and strict one is not drowned out. */
function chooseThresholds(sets: readonly Example[][]): number[] {
  const predictions = crossValidate(sets.flat());
  const bySet = sets.map((set) => predictions.filter(({ example }) => set.includes(example)));
  return CATEGORIES.map((category) => {
    const kappas = THRESHOLDS.map((threshold) =>
      bySet.map((set) => kappaAt(threshold, category, set)),
    );
    const sums = kappas.map((ofSets) => ofSets.reduce((sum, each) => sum + each));
    const best = sums.indexOf(Math.max(...sums));
    console.log(
      `${category}: cross-validated kappa ${kappas[best]?.map((each) => each.toFixed(3)).join(', ') ?? ''}`,
    );
    return THRESHOLDS[best] ?? 0.5;
  });
}

async function main(): Promise<void> {
  const [logsFolder, ...labelsFolders] = process.argv.slice(2);
  if (!logsFolder || labelsFolders.length === 0)
    throw new Error('Usage: npm run train -- LOGS LABELS...');

  const sets = await Promise.all(labelsFolders.map((folder) => readExamples(logsFolder, folder)));
  const examples = sets.flat();
  const thresholds = JSON.stringify(chooseThresholds(sets));
  const rows = [...fitWeights(examples)].map((entry) => JSON.stringify(entry));
  writeFileSync(OUTPUT, `{"thresholds":${thresholds},"weights":[\n${rows.join(',\n')}\n]}\n`);
  console.log(`Wrote ${rows.length} features, from ${examples.length} replies, to ${OUTPUT}.`);
}

void main();
