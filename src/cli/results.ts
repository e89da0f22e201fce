import { describeDifference, describeResult, titleOf } from '../reroll/describe-results';
import { resultsOf, type Observation } from '../reroll/results';
import { missingCounts } from '../study/figures/contrast';
import { distinctRefs } from '../study/refs';
import { digestsOf, observationsOf, type Study } from '../study/study';
import { groupBy } from '../transcript/group-by';
import { counted } from '../transcript/text';
import { withLogs, type Log } from './logs';
import { logCommand, type LogOptions } from './options';
import { print, printJson } from './output';

export async function printResults(
  study: Study,
  logs: readonly Log[],
  isWanted: (observation: Observation) => boolean,
): Promise<void> {
  const observations = (
    await observationsOf(
      study,
      logs.map(({ path }) => path),
    )
  ).filter(isWanted);
  const tables = groupBy(resultsOf(observations), titleOf);
  for (const [title, rows] of tables) {
    print(`\n${title}`);
    for (const row of rows) {
      print(`  ${row.arm.padEnd(10)}${describeResult(row)}`);
      if (row.versusUnchanged)
        print(`            against unchanged, ${describeDifference(row.versusUnchanged)}`);
    }
  }
  const ineligible = observations.filter(({ eligible }) => !eligible).length;
  if (ineligible > 0)
    print(
      `\nFECR leaves out ${counted(ineligible, 'rollout')} of runs whose first edit was right, or came before the reply.`,
    );
  const stops = [...groupBy(observations, ({ stop }) => stop)].map(
    ([stop, members]) => `${stop} ${members.length}`,
  );
  print(`\nEndings: ${stops.join(', ')}`);
  const refs = distinctRefs(observations);
  const missing = missingCounts(
    await digestsOf(study, refs, () => ({ probe: { kind: 'judge' } })),
  ).map(([category, count]) => `${category} ${count}`);
  print(`Runs that lacked each category, of ${refs.length}: ${missing.join(', ')}`);
}

async function showResults(study: Study, logs: Log[], { json }: LogOptions): Promise<void> {
  const observations = await observationsOf(
    study,
    logs.map(({ path }) => path),
  );
  if (observations.length === 0)
    throw new Error('No rollouts are stored beside these logs. Run `untold reroll` first.');
  if (json) resultsOf(observations).forEach(printJson);
  else await printResults(study, logs, () => true);
}

export const results = logCommand('results')
  .description('give FECR and RR for each arm, from the stored rollouts')
  .action(withLogs(showResults));
