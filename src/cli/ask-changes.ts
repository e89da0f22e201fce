import {
  describeAnswerAgreement,
  labelOnAnswer,
  labelWithAnswer,
  saveCheck,
  setLabel,
} from '../api';
import type { LogService } from '../api/service';
import type { Severity } from '../rules/rule';
import { judgeChoiceOf } from './judging';
import { configToEdit, refsOf, type Log } from './logs';
import type { JudgeOptions } from './options';
import { print, printJson } from './output';

/**
 * The options of `untold ask` that save a check or the user's own answer, without calling a model.
 */
export interface ChangeOptions extends JudgeOptions {
  run?: number;
  accept?: boolean;
  reject?: boolean;
  answer?: 'yes' | 'no' | 'none';
  save?: string;
  severity: Severity;
}

export async function saveQuestion(
  logs: readonly Log[],
  check: { name: string; question: string },
  { config, severity, json }: ChangeOptions,
): Promise<void> {
  for (const path of new Set(logs.map((log) => configToEdit(log.path, config)))) {
    await saveCheck(path, { ...check, severity });
    if (json) printJson({ config: path, check: check.name, question: check.question, severity });
    else
      print(
        `Saved ${check.name} in ${path}. \`untold check\` now reports each yes, with the severity ${severity}.`,
      );
  }
}

export async function labelAnswer(
  service: LogService,
  logs: readonly Log[],
  question: string,
  options: ChangeOptions,
): Promise<void> {
  const { run, accept, answer: own, json } = options;
  const [log] = logs;
  if (!log || run === undefined) throw new Error('Say which run you mean, with --run.');
  const ref = { log: log.path, run };
  const choice = judgeChoiceOf(options);
  const { answer } = await service.answerTo(ref, question, choice);
  if (!answer)
    throw new Error(
      `Run ${run} has no answer to this question. Check its wording, or ask it first.`,
    );
  if (own === undefined && answer.judgeAnswer === 'unknown')
    throw new Error(
      `The judge could not answer for run ${run}. Give your own answer with --answer yes or --answer no.`,
    );
  const label =
    own === undefined
      ? labelOnAnswer(answer, accept ? 'accepted' : 'rejected')
      : labelWithAnswer(answer, own === 'none' ? null : own);
  await setLabel(service, ref, label);

  if (json) {
    printJson({ ...ref, judgeAnswer: answer.judgeAnswer, userAnswer: label.value });
    return;
  }
  const all = await Promise.all(
    refsOf(logs).map((each) => service.answerTo(each, question, choice)),
  );
  const stored = label.value
    ? `Your answer for run ${run} is ${label.value}.`
    : `Took back your answer for run ${run}.`;
  print(
    [stored, describeAnswerAgreement(all.flatMap((each) => each.answer ?? []))]
      .filter(Boolean)
      .join(' '),
  );
}
