import { RunDocument } from '../api';
import type { LogService } from '../api/service';
import { firstEdit } from '../transcript/edits';
import type { Message, ToolCall } from '../transcript/run';
import { judgeChoiceOf } from './judging';
import { withLogs, type Log } from './logs';
import { logCommand, offlineOption, runOption, type LogOptions } from './options';
import { print, printJson } from './output';

function rowOf(
  { index, role, text, delivered, reasoning, calls }: Message,
  first: ToolCall | undefined,
): object {
  const callRows = calls.map((call) => ({
    name: call.name,
    arguments: call.arguments ?? call.argumentsText,
    kind: call.kind,
    kindIsGuess: call.kindIsGuess,
    firstEdit: call === first,
    resultIndex: call.result?.index ?? null,
    rejected: call.result?.rejected ?? null,
  }));
  return { index, role, text, delivered, reasoning, calls: callRows };
}

async function showRun(
  service: LogService,
  [log]: Log[],
  options: LogOptions & { run: number; offline?: boolean },
): Promise<void> {
  if (!log) return;
  const ref = { log: log.path, run: options.run };
  const run = await service.reviewedRun(ref, judgeChoiceOf(options));
  if (!options.json) print(new RunDocument(run).text.trimEnd());
  else for (const message of run.messages) printJson({ ...ref, ...rowOf(message, firstEdit(run)) });
}

export const show = logCommand('show')
  .description('print one run')
  .addOption(runOption('the run').makeOptionMandatory())
  .addOption(offlineOption)
  .action(withLogs(showRun));
