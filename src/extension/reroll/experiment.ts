import * as vscode from 'vscode';
import { VARIANT_MEANINGS, type Variant } from '../../reroll/variants';
import { describeEstimate, describePower } from '../../study/rerolls/estimate';
import {
  readVariant,
  specimensOf,
  trialBranches,
  writeTrials,
} from '../../study/rerolls/experiment';
import { topUp, usagesLeft, type Branch } from '../../study/rerolls/rerolling';
import { entriesOf } from '../../study/study';
import { counted } from '../../transcript/text';
import type { LogEditor } from '../log-editor';
import { answered } from '../notify';
import { readSettings } from '../settings';
import { askForSamples, perform, type Theatre } from './stage';

const OTHERS = 'Others…';
const OTHERS_ROW = [OTHERS, 'combinations, your own prompt, or another model as the user'] as const;

async function askForVariants(): Promise<Variant[]> {
  const items = [...Object.entries(VARIANT_MEANINGS), OTHERS_ROW].map(([label, description]) => ({
    label,
    description,
    picked: label === 'baseline' || label === 'infodis',
  }));
  const options = {
    title: "Which changes to the agent's prompt should be compared?",
    placeHolder: "The log's tasks are run again from the start with each one.",
    canPickMany: true as const,
  };
  const chosen = await answered(vscode.window.showQuickPick(items, options));
  const names = chosen.map(({ label }) => label).filter((label) => label !== OTHERS);
  if (names.length < chosen.length) {
    const prompt =
      'Separate variants with commas, and combine them with +. prompt:FILE adds the text of a file (give its full path). user:MODEL has that model play the user.';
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
    `Run ${counted(positions.length, 'task')} with ${variants.map(({ name }) => name).join(', ')}`,
    (count) => {
      const detail = canGrade
        ? describePower(positions.length * count, positions.length)
        : 'Pass rates will be unknown: grading needs untold.environment set to "live".';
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
