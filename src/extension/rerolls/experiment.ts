import * as vscode from 'vscode';
import { planExperiment, runExperiment, VARIANT_MEANINGS } from '../../api';
import { counted } from '../../transcript/text';
import { answered } from '../notify';
import { askForSamples, playWithProgress, type RolloutCommand } from './rollouts';

const OTHERS = 'Others…';
const OTHERS_ROW = [OTHERS, 'combinations, your own prompt, or another model as the user'] as const;

async function askForVariants(): Promise<string[]> {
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
  return [...new Set(names)];
}

/** Runs the log's tasks afresh under each variant, and opens the results side by side. */
export async function experimentOnLog(command: RolloutCommand): Promise<void> {
  const { session, editor, settings } = command;
  const service = await session.service();
  const variants = await askForVariants();
  const request = { log: session.path, variants, judgeChoice: session.judgeChoice };
  const plan = await planExperiment(service, request, settings);
  const title = `Run ${counted(plan.positions.length, 'task')} with ${variants.join(', ')}`;
  const trials = await askForSamples(command, title, plan);
  const logs = await playWithProgress(command, plan.arms.length * trials, (work, listener) =>
    runExperiment(service, plan, trials, work, listener),
  );
  // Trials that were scored against findings are summed up in the overview. Other trials open as
  // logs.
  if (plan.arms.some(({ start }) => start.mistake)) await editor.reveal(session, undefined);
  else await editor.openTogether(logs);
}
