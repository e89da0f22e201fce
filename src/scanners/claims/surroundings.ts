import { memoize } from '../../transcript/memoize';
import { between } from '../../transcript/nearest';
import type { Message, Run } from '../../transcript/run';
import { fieldsIn, type Field } from './fields';

/** How far from a claim a record or a correction is looked for, which keeps long runs linear. */
export const REACH = 150;
/** This many messages in a row share their surroundings, so that fields are sorted once for them all. */
const BLOCK = 100;

/** What a clause is compared with. */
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

/** Makes a function that gives the fields within reach that pass a test. */
export function fieldsWhere(test: (field: Field) => boolean): (around: Surroundings) => Field[] {
  return memoize(({ results }: Surroundings) => {
    const fields: Field[] = [];
    for (const result of results)
      for (const field of fieldsIn(result)) if (test(field)) fields.push(field);
    return fields;
  });
}

/** All that the tools were given and gave back, with what is on offer and what is only prose. */
export const toolTextOf = memoize(({ results }: Surroundings) =>
  results.map(({ text, answers }) => `${answers?.argumentsText ?? ''}\n${text}`).join('\n'),
);
