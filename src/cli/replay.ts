import { availableParallelism } from 'node:os';
import { replayRuns } from '../api';
import type { Replay } from '../api/replay';
import type { LogService } from '../api/service';
import type { RunRef } from '../transcript/refs';
import { counted } from '../transcript/text';
import { refsOf, withLogs, type Log } from './logs';
import { cancellable } from './models';
import { logCommand, type LogOptions } from './options';
import { fail, print, printJson } from './output';
import { BRIDGE_SCRIPT, passEnvOption, pythonOption } from './rollouts';

function describeTotals(replays: readonly Replay[]): string {
  const same = replays.filter(({ logged, replayed }) => logged === replayed).length;
  const unknown = replays.filter(({ replayed }) => replayed === null).length;
  const drifted = replays.filter(({ drift }) => drift.length > 0);
  const results = counted(drifted.flatMap(({ drift }) => drift).length, 'tool result');
  return `${same} of ${counted(replays.length, 'run')} got their logged reward, and ${unknown} could not be graded. ${results} drifted, in ${counted(drifted.length, 'run')}.`;
}

async function replayLogs(
  service: LogService,
  logs: Log[],
  { python, passEnv, json }: LogOptions & { python?: string; passEnv?: string[] },
): Promise<void> {
  const refs = refsOf(logs, 'passed', 'failed');
  const replays: Replay[] = [];
  const report = (ref: RunRef, result: Replay | Error): void => {
    const name = `${ref.log} run ${ref.run}`;
    if (result instanceof Error) {
      fail(`${name}: ${result.message}`);
      return;
    }
    replays.push(result);
    if (json) printJson({ ...ref, ...result });
    else if (result.replayed === !result.logged)
      print(`${name} ${result.logged ? 'passed' : 'failed'} in the log, and not on replay.`);
  };
  await cancellable({ concurrency: availableParallelism() }, (work) =>
    replayRuns(
      service,
      refs,
      { python, bridgeScript: BRIDGE_SCRIPT, variables: passEnv },
      work,
      report,
    ),
  );
  if (!json) print(describeTotals(replays));
}

export const replay = logCommand('replay')
  .description('replay logged runs in the installed benchmark, and report rewards and drift')
  .addOption(pythonOption)
  .addOption(passEnvOption)
  .action(withLogs(replayLogs));
