import type { LogNames } from '../analysis/log-names';
import {
  describeExperiment,
  describeVariant,
  headlineOfExperiment,
  type ExperimentResult,
} from '../reroll/experiment-results';
import { heading, paragraph, type Block } from './blocks';

function experimentBlocks(experiment: ExperimentResult, logNames: LogNames): Block[] {
  const rows = experiment.variants.map((each) => ({
    Variant: each.variant,
    ...describeVariant(each),
  }));
  const headline = headlineOfExperiment(experiment);
  return [
    ...(headline === undefined ? [] : [paragraph(headline)]),
    paragraph(
      `Tasks of ${logNames.log(experiment.log)} were run again from the start, with variants of the agent's prompt. ${describeExperiment(experiment)}`,
    ),
    {
      kind: 'table',
      head: Object.keys(rows[0] ?? {}),
      rows: rows.map((row) => Object.values(row)),
    },
  ];
}

export function experiments(results: readonly ExperimentResult[], logNames: LogNames): Block[] {
  if (results.length === 0) return [];
  return [
    heading(2, 'Experiments'),
    ...results.flatMap((each) => experimentBlocks(each, logNames)),
  ];
}
