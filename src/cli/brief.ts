import { deriveBrief, findBrief, proposeBrief } from '../api';
import type { LogService } from '../api/service';
import type { Brief } from '../reroll/brief';
import type { RunRef } from '../transcript/refs';
import { runFields, withLogs, type Log } from './logs';
import { budgetOf, cancellable, confirmProposal, providerOf } from './models';
import { modelCommand, runOption, type JudgeOptions } from './options';
import { note, print, printJson } from './output';

const ORIGINS: Record<Brief['source'], string> = {
  log: "This brief is the log's own.",
  user: 'This brief is yours.',
  judge: "The judge wrote this brief from the user's messages.",
  messages:
    "This brief is made of the user's messages. With --judge-model, a judge tries to write a better one.",
};

/**
 * The run's brief, which the judge writes first if one is named and needed. Undefined if a dry run
 * stops that.
 */
export async function briefFor(
  service: LogService,
  ref: RunRef,
  options: JudgeOptions,
): Promise<Brief | undefined> {
  const { judgeModel } = options;
  const proposal = judgeModel && (await proposeBrief(service, ref, judgeModel));
  if (!proposal) return findBrief(service, ref);
  if (!(await confirmProposal(proposal, options))) return undefined;
  const judge = (await providerOf(options)).model(judgeModel);
  return cancellable(options, ({ signal }) =>
    deriveBrief(service, ref, { judge, budget: budgetOf(options) }, signal),
  );
}

async function showBrief(
  service: LogService,
  logs: Log[],
  options: JudgeOptions & { run: number },
): Promise<void> {
  const ref = { log: logs[0]?.path ?? '', run: options.run };
  const found = await briefFor(service, ref, options);
  if (!found) return;
  if (options.json) {
    printJson({ ...runFields(logs)(ref), brief: found.text, source: found.source });
    return;
  }
  print(found.text);
  note(`${ORIGINS[found.source]} To change it, give your own to untold mark --brief.`);
}

export const brief = modelCommand('brief')
  .description('show what the simulated user is told in rerolls of a run; a judge can write it')
  .addOption(runOption('the run').makeOptionMandatory())
  .action(withLogs(showBrief));
