import { readFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Stage } from '../../reroll/roll-out';
import type { Rollout } from '../../reroll/rollout';
import { parseVariant, type Variant } from '../../reroll/variants';
import { contentKey, Store } from '../../store/store';
import { writeWhole } from '../../store/write-whole';
import { groupBy } from '../../transcript/group-by';
import type { Run } from '../../transcript/run';
import type { RunEntry } from '../figures/summary';
import type { Study } from '../study';
import { branchOf, type Branch } from './rerolling';
import { setupKey } from './samples';

export function readVariant(name: string): Variant {
  return parseVariant(name, (path) => new TextDecoder().decode(readFileSync(path)));
}

/** One run of each task, from which the task's brief, policy and tools are taken. */
export function specimensOf(entries: readonly RunEntry[]): number[] {
  const usable = entries.filter(({ outcome, opening }) => outcome !== 'crashed' && opening !== '');
  return [...groupBy(usable, ({ task, position }) => task ?? position).values()].map(
    ([{ position }]) => position,
  );
}

/** A branch for each task under one variant. Each starts afresh, at the user's first message. */
export async function trialBranches(
  study: Study,
  log: string,
  positions: readonly number[],
  { name, instructions, think }: Variant,
  stageOf: (source: Run) => Promise<Stage>,
): Promise<Branch[]> {
  const branches: Branch[] = [];
  for (const run of positions) {
    const ref = { log, run };
    const [source, runKey] = await Promise.all([study.run(ref), study.runKey(ref)]);
    if (think !== undefined && source.harness.callStyle === 'react') {
      throw new Error(
        `The variant ${name} changes the think tool, which a ReAct agent does not have.`,
      );
    }
    const at = source.messages.findIndex(({ role }) => role === 'user');
    const branch = branchOf(
      { ref, runKey, source, at, target: undefined, eligible: false },
      await stageOf(source),
      'unchanged',
      undefined,
    );
    branches.push({
      ...branch,
      setup: { ...branch.setup, variation: { name, instructions, think } },
    });
  }
  return branches;
}

/** Writes a variant's trials as a log beside the stored results, and returns its path. */
export async function writeTrials(
  study: Study,
  log: string,
  variant: string,
  trials: readonly Rollout[],
  positions: readonly number[],
): Promise<string> {
  // Another experiment's log of the same variant must not be written over.
  const setting = contentKey([positions, [...new Set(trials.map(setupKey))].sort()]).slice(0, 8);
  const folder = join(new Store(log).folder, 'experiments', setting);
  const path = join(folder, `${variant.replace(/[^\w+-]+/g, '_').slice(0, 80)}.traj.json`);
  await mkdir(folder, { recursive: true });
  await writeWhole(
    path,
    JSON.stringify(
      await study.exportRollouts(
        log,
        trials.map(({ id }) => id),
      ),
    ),
  );
  return path;
}
