import {
  DEFAULT_MAX_ROLLOUTS,
  describeEnding,
  describeFailure,
  describeTurn,
  describeVerdict,
  findRerollPoint,
  isFailure,
  planLocate,
  runLocate,
  whyNotFixable,
} from '../api';
import type { LogService } from '../api/service';
import type { Location, TurnResult } from '../reroll/locate/location';
import type { Rollout } from '../reroll/rollout';
import type { Run } from '../transcript/run';
import { gistOfTurn } from '../transcript/turns';
import { printConclusion } from './conclusion';
import { judgeChoiceOf, reviewChoiceOf } from './judging';
import { withLogs, type Log } from './logs';
import { cancellable } from './models';
import { runOption, wholeNumber } from './options';
import { fail, note, print, printJson } from './output';
import {
  confirmPlan,
  mistakeOption,
  rolloutCommand,
  rolloutSettingsOf,
  type RolloutOptions,
} from './rollouts';

interface LocateOptions extends RolloutOptions {
  run: number;
  mistake?: string;
  maxRollouts: number;
}

const HOW_TO_SCORE = {
  judge: 'Add --judge-model MODEL.',
  mistake:
    'Describe one with --mistake "TEXT" and add --judge-model MODEL, or run `untold review` first.',
};

const STEPS_OF_A_BAR = 20;

/** Draws a bar from 0 to 100%, with the interval as a line and the share as a dot. */
function barOf({ share, interval }: TurnResult): string {
  const stepOf = (value: number): number => Math.round(value * STEPS_OF_A_BAR);
  const cells = Array.from({ length: STEPS_OF_A_BAR + 1 }, (_, step) => {
    if (share === null) return ' ';
    if (step === stepOf(share)) return '●';
    return step >= stepOf(interval[0]) && step <= stepOf(interval[1]) ? '─' : ' ';
  });
  return `|${cells.join('')}|`;
}

function printTimeline({ turns }: Location, run: Run): void {
  print(`\n  message  ${'0%    share fixed'.padEnd(STEPS_OF_A_BAR - 1)}100%`);
  for (const turn of turns) {
    const { index, decisive } = turn;
    const gist = decisive ? `: ${gistOfTurn(run, index, 60)}` : '';
    const place = `${decisive ? '→' : ''} ${index}`.padStart(9);
    print(`${place}  ${barOf(turn)}  ${describeTurn(turn)}${gist}`);
  }
}

function report(rollout: Rollout): void {
  const name = `from message ${rollout.at} #${rollout.sample}`;
  note(`${name}: ${describeVerdict(rollout)}. ${describeEnding(rollout)}`);
  if (isFailure(rollout.stop)) fail(`${name}: ${describeFailure(rollout)}`);
}

async function locateTurn(service: LogService, logs: Log[], options: LocateOptions): Promise<void> {
  const { run, mistake, maxRollouts } = options;
  const ref = { log: logs[0]?.path ?? '', run };
  const settings = await rolloutSettingsOf(options);
  const isUngraded = (await service.run(ref)).outcome === 'ungraded';
  const judgeChoice = isUngraded
    ? await reviewChoiceOf(service, [ref], options)
    : judgeChoiceOf(options);
  const point = await findRerollPoint(service, ref, { mistake, judgeChoice });
  const obstacle = whyNotFixable(point, settings.judge !== undefined);
  if (obstacle) throw new Error(`${obstacle.reason} ${HOW_TO_SCORE[obstacle.lack]}`);
  const plan = await planLocate(service, point, settings);
  if (!(await confirmPlan(plan, maxRollouts, options))) return;

  const location = await cancellable(options, (work) =>
    runLocate(plan, maxRollouts, work, { onRollout: report, onNote: note }),
  );
  if (!location) return;
  if (options.json) {
    for (const { rollouts, ...turn } of location.turns)
      if (rollouts.length > 0) printJson({ ...ref, ...turn, environment: options.env });
    note(location.headline);
  } else {
    printConclusion(location);
    printTimeline(location, point.source);
  }
  const played = location.turns.flatMap(({ rollouts }) => rollouts).length;
  if (!location.isSettled && played >= maxRollouts)
    note('To narrow it down, raise --max-rollouts. Stored rollouts are not played again.');
}

export const locate = rolloutCommand('locate')
  .description("find the turn at which a run's failure became certain")
  .addOption(runOption('the run to search').makeOptionMandatory())
  .addOption(mistakeOption)
  .option(
    '--max-rollouts <n>',
    'the most rollouts in all, stored ones included',
    wholeNumber(1),
    DEFAULT_MAX_ROLLOUTS,
  )
  .action(withLogs(locateTurn));
