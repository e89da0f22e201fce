import { draftTest, writeTestFile } from '../api';
import type { LogService } from '../api/service';
import { briefFor } from './brief';
import { reviewChoiceOf } from './judging';
import { runFields, withLogs, type Log } from './logs';
import { analysisCommand, runOption, wholeNumber, type JudgeOptions } from './options';
import { note, print, printJson } from './output';
import { mistakeOption } from './rollouts';

interface SaveTestOptions extends JudgeOptions {
  run: number;
  at?: number;
  mistake?: string;
  out: string;
}

async function saveRun(service: LogService, logs: Log[], options: SaveTestOptions): Promise<void> {
  const { run, at, mistake, out } = options;
  const ref = { log: logs[0]?.path ?? '', run };
  const brief = await briefFor(service, ref, options);
  if (!brief || options.dryRun) {
    note('No test was written.');
    return;
  }
  const judgeChoice = await reviewChoiceOf(service, [ref], options);
  const draft = await draftTest(service, ref, { at, mistake, judgeChoice });
  if (!draft)
    throw new Error(
      `Run ${run} has no known mistake${at === undefined ? '' : ` from message ${at} on`} for a test to catch. Run \`untold review\` to find one, or describe one with --mistake "TEXT".`,
    );
  const { test, needsJudge } = draft;
  const file = await writeTestFile(out, test);
  if (options.json)
    printJson({ ...runFields(logs)(ref), test: test.name, file, at: draft.at, needsJudge });
  else print(file);
  note(`The test starts at message ${draft.at}, and catches this: ${draft.mistake}`);
  note(draft.notice);
  const models = needsJudge ? '--judge-model MODEL' : '--user-model MODEL';
  note(`To run it: untold test ${out} --agent "COMMAND" ${models}`);
}

export const saveTestCommand = analysisCommand('save-test')
  .description("save a run's mistake as a test that needs no log")
  .addOption(runOption('the run').makeOptionMandatory())
  .option(
    '--at <index>',
    'the message from which the agent takes over (default: where the run went wrong)',
    wholeNumber(0),
  )
  .addOption(mistakeOption)
  .requiredOption('--out <folder>', 'where to write the test')
  .action(withLogs(saveRun));
