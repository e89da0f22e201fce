import { existsSync } from 'node:fs';
import { problemWithCheckName, type SavedCheck } from '../analysis/check-config';
import { editConfig } from '../analysis/edit-config';
import { checkConfigFile, readConfigFile } from '../analysis/read-config';
import { groupBy } from '../transcript/group-by';
import { normaliseQuestion } from '../transcript/question';
import type { RunRef } from '../transcript/refs';
import { setLabel } from './labels';
import type { LogService } from './service';

/** Saves a question under `checks`. Throws if that would replace another question. */
export async function saveCheck(
  path: string,
  { name, question, severity }: SavedCheck,
): Promise<void> {
  const problem = problemWithCheckName(name);
  if (problem !== undefined) throw new Error(`${problem}.`);
  if (existsSync(path)) {
    const file = readConfigFile(path);
    checkConfigFile(file);
    const [, saved] = Object.entries(file.config.checks).find(([each]) => each === name) ?? [];
    if (saved && normaliseQuestion(saved.question) !== question)
      throw new Error(
        `${path} has a check named ${name} with another question. Choose another name, or edit that file.`,
      );
  }
  await editConfig(path, [[['checks', name], { question, severity }]]);
}

/** Each check that applies to some of the runs, with those runs. Logs may have different configurations. */
export async function listChecks(
  service: LogService,
  refs: readonly RunRef[],
): Promise<(SavedCheck & { refs: RunRef[] })[]> {
  const checks = new Map<string, SavedCheck & { refs: RunRef[] }>();
  for (const [log, ofLog] of groupBy(refs, (ref) => ref.log)) {
    for (const check of await service.savedChecks(log)) {
      const key = `${check.name} ${check.question}`;
      checks.set(key, { ...check, refs: [...(checks.get(key)?.refs ?? []), ...ofLog] });
    }
  }
  return [...checks.values()];
}

/**
 * Copies the user's answers from a question's earlier wording to its new one, so that both can be
 * measured against the same answers. Returns the runs that have an answer.
 */
export async function keepUserAnswers(
  service: LogService,
  refs: readonly RunRef[],
  earlier: string,
  question: string,
): Promise<RunRef[]> {
  const answered: RunRef[] = [];
  for (const ref of refs) {
    const labels = (await service.userLabels(ref)).filter((label) => label.kind === 'answer');
    const label = labels.find((each) => each.question === earlier);
    if (!label?.value) continue;
    answered.push(ref);
    if (!labels.some((each) => each.question === question))
      await setLabel(service, ref, { ...label, question });
  }
  return answered;
}
