import { labelOnFinding, setLabel } from '../api';
import type { LogService } from '../api/service';
import { counted } from '../transcript/text';
import { judgeChoiceOf } from './judging';
import { withLogs, type Log } from './logs';
import { logCommand, offlineOption, runOption, wholeNumber, type LogOptions } from './options';
import { print, printJson } from './output';

interface DismissOptions extends LogOptions {
  run: number;
  rule: string;
  index?: number;
  undo?: boolean;
  offline?: boolean;
}

async function dismissFindings(
  service: LogService,
  [log]: Log[],
  { run, rule, index, undo, json, offline }: DismissOptions,
): Promise<void> {
  if (!log) return;
  const ref = { log: log.path, run };
  const { findings, dismissed } = await service.analyse(ref, {
    judgeChoice: judgeChoiceOf({ offline }),
  });
  const chosen = (undo ? dismissed : findings).filter(
    (each) => each.rule === rule && (index ?? each.index) === each.index,
  );
  if (chosen.length === 0)
    throw new Error(`Run ${run} has no such ${undo ? 'dismissed ' : ''}finding.`);
  for (const finding of chosen) {
    await setLabel(service, ref, labelOnFinding(finding, undo ? null : 'rejected'));
    if (json) printJson({ ...ref, rule, index: finding.index, dismissed: !undo });
  }
  if (!json) print(`${undo ? 'Restored' : 'Dismissed'} ${counted(chosen.length, 'finding')}.`);
}

export const dismiss = logCommand('dismiss')
  .description('hide a finding from now on')
  .addOption(runOption('the run').makeOptionMandatory())
  .requiredOption('--rule <name>', "the finding's rule")
  .option('--index <n>', "the finding's message (default: all in the run)", wholeNumber(0))
  .option('--undo', 'bring it back')
  .addOption(offlineOption)
  .action(withLogs(dismissFindings));
