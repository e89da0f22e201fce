import * as vscode from 'vscode';
import { VARIANT_NAMES, type Variant } from '../../reroll/variants';
import { describeEstimate, describePower } from '../../study/rerolls/estimate';
import {
  readVariant,
  specimensOf,
  trialBranches,
  writeTrials,
} from '../../study/rerolls/experiment';
import { topUp, usagesLeft, type Branch } from '../../study/rerolls/rerolling';
import { entriesOf } from '../../study/study';
import type { LogEditor } from '../log-editor';
import { answered } from '../notify';
import { readSettings } from '../settings';
import { askForSamples, perform, type Theatre } from './stage';

const OTHERS = 'Others…';

async function askForVariants(): Promise<Variant[]> {
  const items = [...VARIANT_NAMES, OTHERS].map((label) => ({
    label,
    picked: label === 'baseline' || label === 'infodis',
    description: label === OTHERS ? 'combinations, your own prompt, another simulator' : undefined,
  }));
  const chosen = await answered(
    vscode.window.showQuickPick(items, { title: 'Prompt variants', canPickMany: true }),
  );
  const names = chosen.map(({ label }) => label).filter((label) => label !== OTHERS);
  if (names.length < chosen.length) {
    const prompt =
      'Further variants, with commas between. Join parts with +. prompt: takes the full path of a file.';
    const typed = await answered(
      vscode.window.showInputBox({
        prompt,
        placeHolder: 'enforced-think+effort-high, prompt:FILE, user:MODEL',
      }),
    );
    names.push(...typed.split(',').map((name) => name.trim()));
  }
  if (names.length === 0) throw new vscode.CancellationError();
  return [...new Set(names)].map(readVariant);
}

/** Runs the log's tasks afresh under each variant, and opens the results side by side. */
export async function runExperiment(theatre: Theatre, editor: LogEditor): Promise<void> {
  const { session, prices } = theatre;
  const study = await session.study();
  const variants = await askForVariants();
  const positions = specimensOf(await entriesOf(study, session.path));
  const branches: Branch[] = [];
  for (const variant of variants) {
    branches.push(
      ...(await trialBranches(study, session.path, positions, variant, (source) =>
        theatre.stageOf(session.path, source, variant.userModel),
      )),
    );
  }
  const usagesAt = await usagesLeft(study, branches);
  const canGrade = readSettings().environment === 'live';
  const trials = await askForSamples(
    theatre,
    `Trials of ${positions.length} tasks: ${variants.map(({ name }) => name).join(', ')}`,
    (count) => {
      const detail = canGrade
        ? describePower(positions.length * count, positions.length)
        : 'Only the live environment can grade a trial, so pass^k will be unknown.';
      return { spending: describeEstimate(usagesAt(count), prices), detail };
    },
  );

  const finished = await perform(theatre, branches.length * trials, (pace, onRollout) =>
    topUp(study, branches, trials, pace, onRollout),
  );
  const logs: string[] = [];
  for (const { name } of variants) {
    const own = finished.filter(({ variation }) => variation?.name === name);
    logs.push(await writeTrials(study, session.path, name, own, positions));
  }
  await editor.openTogether(logs);
}
