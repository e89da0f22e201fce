import { memoize } from '../../transcript/memoize';
import { between } from '../../transcript/nearest';
import type { Message, Run } from '../../transcript/run';
import { fieldsIn, type Field } from './fields';

/**
 * How many messages away from a claim to look for a record or a correction. The limit keeps the
 * time linear in a run's length.
 */
export const REACH = 150;
/**
 * Each block of this many messages shares one `Surroundings`, so that its fields are collected only
 * once.
 */
const BLOCK = 100;

/** The tool results that a clause is compared with. */
export interface Surroundings {
  run: Run;
  /** The tool results within reach, in order. */
  results: readonly Message[];
}

const resultsOf = memoize((run: Run) =>
  run.messages.filter(({ answers }) => answers && answers.kind !== 'think'),
);

const blocksOf = memoize<Run, Surroundings[]>(() => []);

export function surroundingsOf(run: Run, index: number): Surroundings {
  const block = Math.floor(index / BLOCK);
  const start = block * BLOCK;
  return (blocksOf(run)[block] ??= {
    run,
    results: between(resultsOf(run), start - REACH, start + BLOCK + REACH),
  });
}

/** Makes a memoized function that returns the nearby fields that pass a test. */
export function fieldsWhere(test: (field: Field) => boolean): (around: Surroundings) => Field[] {
  return memoize(({ results }: Surroundings) => {
    const fields: Field[] = [];
    for (const result of results)
      for (const field of fieldsIn(result)) if (test(field)) fields.push(field);
    return fields;
  });
}

/**
 * The full text of the nearby calls and results, including the offers and prose that `fieldsIn`
 * leaves out.
 */
export const toolTextOf = memoize(({ results }: Surroundings) =>
  results.map(({ text, answers }) => `${answers?.argumentsText ?? ''}\n${text}`).join('\n'),
);
