import {
  conclusionsOf,
  countOutOfDateRollouts,
  describeDifference,
  describeOutOfDateRollouts,
  describeExperiment,
  describeResult,
  describeVariant,
  headlineOfExperiment,
  listExperiments,
  listRollouts,
  missingCounts,
  resultsOf,
  resultsToShow,
  summarise,
  titleOf,
} from '../api';
import type { LogService } from '../api/service';
import type { ExperimentResult } from '../reroll/experiment-results';
import type { RolloutRecord } from '../reroll/results';
import { groupBy } from '../transcript/group-by';
import { distinctRefs } from '../transcript/refs';
import { counted } from '../transcript/text';
import { printConclusion, printRollouts } from './conclusion';
import { pathsOf, withLogs, type Log } from './logs';
import { logCommand, type LogOptions } from './options';
import { note, print, printJson } from './output';

export async function printResults(
  service: LogService,
  records: readonly RolloutRecord[],
): Promise<void> {
  for (const [position, conclusion] of conclusionsOf(records).entries()) {
    if (position > 0) print('');
    printConclusion(conclusion);
  }
  const refs = distinctRefs(records);
  if (refs.length === 1) printRollouts(records);
  const tables = groupBy(resultsToShow(records), titleOf);
  if (tables.size === 0) return;
  for (const [title, rows] of tables) {
    print(`\n${title}`);
    for (const row of rows) {
      print(`  ${row.arm.padEnd(10)}${describeResult(row)}`);
      if (row.versusUnchanged)
        print(`            against unchanged, ${describeDifference(row.versusUnchanged)}`);
    }
  }
  const ineligible = records.filter(({ eligible, target }) => target && !eligible).length;
  if (ineligible > 0)
    print(
      `\nFECR leaves out ${counted(ineligible, 'rollout')} of runs whose first edit was right, or came before the reply.`,
    );
  const stops = [...groupBy(records, ({ stop }) => stop)].map(
    ([stop, members]) => `${stop} ${members.length}`,
  );
  print(`\nEndings: ${stops.join(', ')}`);
  const missing = missingCounts(
    await summarise(service, refs, () => ({ judgeChoice: { kind: 'judge' } })),
  ).map(([category, count]) => `${category} ${count}`);
  print(`Runs that lacked each category, of ${refs.length}: ${missing.join(', ')}`);
}

export function printExperiment(experiment: ExperimentResult): void {
  const headline = headlineOfExperiment(experiment);
  if (headline !== undefined) print(`${headline}\n`);
  print(`An experiment on ${experiment.log}. ${describeExperiment(experiment)}`);
  for (const result of experiment.variants) {
    print(`  ${result.variant}`);
    for (const [title, figure] of Object.entries(describeVariant(result)))
      print(`    ${title}: ${figure}`);
  }
}

async function showResults(service: LogService, logs: Log[], { json }: LogOptions): Promise<void> {
  const records = await listRollouts(service, pathsOf(logs));
  const outOfDate = await countOutOfDateRollouts(service, pathsOf(logs));
  if (outOfDate > 0) note(describeOutOfDateRollouts(outOfDate));
  const experiments = await listExperiments(service, pathsOf(logs));
  if (records.length + experiments.length === 0)
    throw new Error(
      outOfDate > 0
        ? 'No other rollouts are stored. Run `untold reroll` to play new ones.'
        : 'No rollouts are stored beside these logs. Run `untold reroll` first.',
    );
  if (json) {
    resultsOf(records).forEach(printJson);
    if (experiments.length > 0)
      note(
        '--json gives the rates of rerolls only. Run this without --json to see the results of experiments.',
      );
    return;
  }
  if (records.length > 0) await printResults(service, records);
  for (const [position, experiment] of experiments.entries()) {
    if (records.length + position > 0) print('');
    printExperiment(experiment);
  }
}

export const results = logCommand('results')
  .description(
    'say how often each arm fixed the mistake, with FECR and RR, from the stored rollouts',
  )
  .action(withLogs(showResults));
