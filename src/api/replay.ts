import { concurrently, type WorkOptions } from '../models/concurrently';
import { EpisodeError, type Environment } from '../reroll/environments/environment';
import { createEnvironments, type EnvironmentChoice } from '../reroll/environments/registry';
import type { RunRef } from '../transcript/refs';
import type { Run } from '../transcript/run';
import type { LogService } from './service';

/** Whether a run passed in the log and on replay, and the results that came out differently. */
export interface Replay {
  logged: boolean;
  replayed: boolean | null;
  drift: number[];
}

async function replayRun(environment: Environment, run: Run): Promise<Replay> {
  const episode = await environment.start(run, run.messages);
  try {
    // The benchmarks fail any run that they cut short, whatever its state.
    const grade =
      run.earlyEnding === undefined ? await episode.grade?.(run.messages) : { passed: false };
    return {
      logged: run.outcome === 'passed',
      replayed: grade?.passed ?? null,
      drift: episode.drift ?? [],
    };
  } finally {
    episode.end?.();
  }
}

/** Makes each run's logged calls in the installed benchmark, to check that it matches the log. */
export async function replayRuns(
  service: LogService,
  refs: readonly RunRef[],
  bridge: Pick<EnvironmentChoice, 'python' | 'bridgeScript' | 'variables'>,
  options: WorkOptions,
  onResult: (ref: RunRef, result: Replay | Error) => void,
): Promise<void> {
  const environments = await createEnvironments({ kind: 'live', ...bridge }, service);
  try {
    await concurrently(refs, options, async (ref) => {
      const run = await service.run(ref);
      try {
        onResult(ref, await replayRun(await environments.forRun(ref.log, run), run));
      } catch (error) {
        if (!(error instanceof EpisodeError)) throw error;
        onResult(ref, error);
      }
    });
  } finally {
    await environments.close();
  }
}
