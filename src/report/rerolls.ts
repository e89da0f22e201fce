import type { LogNames } from '../analysis/log-names';
import { conclusionsOf } from '../reroll/conclusion';
import {
  describeDifference,
  describeResult,
  describeUnmeasured,
  titleOf,
} from '../reroll/describe-results';
import { resultsToShow, type ArmResult, type RolloutRecord } from '../reroll/results';
import { ARM_MEANINGS, ARMS, describeAgent } from '../reroll/rollout';
import { describeRate, rateOf } from '../reroll/tally';
import { groupBy } from '../transcript/group-by';
import { distinctRefs, refKey } from '../transcript/refs';
import { counted, excerpt } from '../transcript/text';
import { heading, paragraph, quote, type Block } from './blocks';

/** If more replies than this were rewritten, as in a batch, none is quoted. */
const MOST_REPLIES = 5;

function introduction(records: readonly RolloutRecord[]): Block {
  const runs = distinctRefs(records).length;
  const agents = [...new Set(records.map(({ agent }) => describeAgent(agent)))].join(', ');
  const arms = ARMS.filter((arm) => records.some((each) => each.arm === arm)).map(
    (arm) => `${arm} (${ARM_MEANINGS[arm]})`,
  );
  return paragraph(
    `${counted(records.length, 'rollout')} played ${counted(runs, 'run')} on from one reply, with ${agents} as the agent. The versions of that reply: ${arms.join(', ')}.`,
  );
}

function measure(title: string, results: readonly ArmResult[]): Block[] {
  const unmeasured = describeUnmeasured(results);
  if (unmeasured !== undefined) return [paragraph(`${title}: ${unmeasured}.`)];
  return [
    heading(3, title),
    {
      kind: 'bars',
      bars: results.map((row) => ({
        label: row.arm,
        share: row.rate ?? 0,
        figure: describeResult(row),
      })),
    },
    ...results.flatMap(({ arm, versusUnchanged }) =>
      versusUnchanged
        ? paragraph(`${arm} against unchanged, ${describeDifference(versusUnchanged)}.`)
        : [],
    ),
  ];
}

function replies(records: readonly RolloutRecord[], logNames: LogNames): Block[] {
  const rewritten = records.filter(({ arm }) => arm === 'golden' || arm === 'custom');
  const groups = groupBy(rewritten, (each) => JSON.stringify([refKey(each), each.at, each.reply]));
  if (groups.size === 0 || groups.size > MOST_REPLIES) return [];
  const quotes = [...groups.values()].flatMap((members) => {
    const [{ log, run, at, arm, reply = '' }] = members;
    const rate = describeRate(rateOf(members.map(({ fixed }) => fixed)));
    return [
      paragraph(`Run ${logNames.runs([{ log, run }])}, message ${at}, ${arm}. Fixed: ${rate}.`),
      quote(excerpt(reply.replaceAll('**', ''), 1500)),
    ];
  });
  return [heading(3, 'The rewritten replies'), ...quotes];
}

export function rerolls(records: readonly RolloutRecord[], logNames: LogNames): Block[] {
  if (records.length === 0) return [];
  return [
    heading(2, 'Rerolls'),
    ...conclusionsOf(records).map(({ headline, notes, setting }) =>
      paragraph([headline, ...notes, setting].join(' ')),
    ),
    introduction(records),
    ...[...groupBy(resultsToShow(records), titleOf)].flatMap(([title, results]) =>
      measure(title, results),
    ),
    ...replies(records, logNames),
  ];
}
