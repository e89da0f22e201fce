import { Option } from 'commander';
import { existsSync } from 'node:fs';
import { DEFAULT_CHECK_SEVERITY, keepUserAnswers, listChecks, SEVERITIES } from '../api';
import type { LogService } from '../api/service';
import { ANSWERS, parseQuestion } from '../transcript/question';
import { counted } from '../transcript/text';
import { AnswerPrinter, type PrintOptions } from './answer-printer';
import { labelAnswer, saveQuestion, type ChangeOptions } from './ask-changes';
import { scanRuns } from './judging';
import { chosenRuns, refsOf, withLogs, type Log } from './logs';
import { modelCommand, runOption, wholeNumber, withBatchOptions } from './options';
import { note, print } from './output';

interface AskOptions extends PrintOptions, ChangeOptions {
  sample?: number;
  checks?: boolean;
  reworded?: string;
}

async function askQuestion(
  service: LogService,
  logs: Log[],
  question: string,
  options: AskOptions,
): Promise<void> {
  if (options.reworded !== undefined && !options.dryRun) {
    const earlier = parseQuestion(options.reworded);
    const kept = await keepUserAnswers(service, refsOf(logs), earlier, question);
    note(`Kept your answers to the earlier wording for ${counted(kept.length, 'run')}.`);
  }
  const refs = chosenRuns(logs, options);
  const printer = new AnswerPrinter(service, logs, { question, refs }, options);
  await scanRuns(service, refs, { question }, options, () => printer.printReady());
  if (options.dryRun) return;
  await printer.finish();
  const others = refsOf(logs).length - refs.length;
  if (others > 0 && !options.json)
    print(`Left out: ${counted(others, 'other run')}. To ask all, leave out --sample and --run.`);
}

async function askChecks(service: LogService, logs: Log[], options: AskOptions): Promise<void> {
  const refs = chosenRuns(logs, options);
  const checks = await listChecks(service, refs);
  if (checks.length === 0)
    throw new Error(
      'No check is saved for these logs. Save one with `untold ask LOG QUESTION --save NAME`.',
    );
  await scanRuns(service, refs, 'checks', options);
  if (options.dryRun) return;
  for (const check of checks) {
    if (!options.json) print(`${check.name}: ${check.question}\n`);
    await new AnswerPrinter(service, logs, check, options).finish();
    if (!options.json) print('');
  }
}

/** The question is the last argument, unless the questions come from the configuration. */
async function act(words: string[], options: AskOptions): Promise<void> {
  const last = words.at(-1) ?? '';
  if (!options.checks && (words.length < 2 || existsSync(last)))
    throw new Error('Give a question in quotes after the log, or --checks to ask the saved ones.');
  const question = options.checks ? undefined : parseQuestion(last);
  const paths = options.checks ? words : words.slice(0, -1);
  await withLogs<AskOptions>(async (service, logs, given) => {
    // An unquoted question arrives as several missing logs and a one-word question, so it is
    // refused before anything is paid for.
    if (logs.length === 0 || paths.some((path) => path !== '-' && !existsSync(path)))
      throw new Error(
        'Nothing was asked. Name logs that can be read, and put the question in quotes.',
      );
    const { save: name, accept, reject, answer } = given;
    if (question === undefined) await askChecks(service, logs, given);
    else if (name !== undefined) await saveQuestion(logs, { name, question }, given);
    else if (accept || reject || answer) await labelAnswer(service, logs, question, given);
    else await askQuestion(service, logs, question, given);
  })(paths, options);
}

/** An option that only changes what is stored, and so conflicts with the other actions. */
function changeOption(flags: string, description: string): Option {
  const option = new Option(flags, description);
  const others = ['accept', 'reject', 'answer', 'save', 'checks', 'reworded'];
  const sending = ['sample', 'writeBatch', 'readBatch', 'dryRun'];
  return option.conflicts([...others.filter((name) => name !== option.name()), ...sending]);
}

export const ask = withBatchOptions(modelCommand('ask'))
  .usage('[options] <log...> <question>')
  .description('have a model answer your question about each run: yes, no or unknown')
  .addOption(runOption('ask only about this run').conflicts('sample'))
  .option('--sample <k>', 'ask only about this many runs, spread over the logs', wholeNumber(1))
  .addOption(new Option('--only <answer>', 'list only the runs with this answer').choices(ANSWERS))
  .option('--checks', "ask the configuration's checks, in place of a question")
  .addOption(
    new Option('--reworded <earlier>', 'keep your answers to this earlier wording').conflicts(
      'checks',
    ),
  )
  .addOption(changeOption('--accept', "agree with the judge's answer for --run"))
  .addOption(changeOption('--reject', "disagree with the judge's answer for --run"))
  .addOption(
    changeOption('--answer <answer>', 'give your own answer for --run; none takes it back').choices(
      ['yes', 'no', 'none'],
    ),
  )
  .addOption(changeOption('--save <name>', 'save the question as a check in the configuration'))
  .addOption(
    new Option('--severity <severity>', 'the severity of a yes, for --save')
      .choices(SEVERITIES)
      .default(DEFAULT_CHECK_SEVERITY),
  )
  .action(act);
