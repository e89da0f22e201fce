import {
  describeDifference,
  describeResult,
  describeUnmeasured,
  titleOf,
} from '../../reroll/describe-results';
import { resultsOf, type ArmResult, type Observation } from '../../reroll/results';
import { ARM_MEANINGS, ARMS } from '../../reroll/rollout';
import { describeRate, rateOf } from '../../reroll/tally';
import { groupBy } from '../../transcript/group-by';
import { counted, excerpt } from '../../transcript/text';
import type { Naming } from '../naming';
import { distinctRefs, refKey } from '../refs';
import { heading, paragraph, quote, type Block } from './blocks';

/** A batch has too many rewritten replies to quote. */
const MOST_REPLIES = 5;

function introduction(observations: readonly Observation[]): Block {
  const runs = distinctRefs(observations).length;
  const agents = [...new Set(observations.map(({ agent }) => agent.model))].join(', ');
  const arms = ARMS.filter((arm) => observations.some((each) => each.arm === arm)).map(
    (arm) => `${arm} (${ARM_MEANINGS[arm]})`,
  );
  return paragraph(
    `${counted(observations.length, 'rollout')} played ${counted(runs, 'run')} on from one reply, with ${agents} as the agent. The versions of that reply: ${arms.join(', ')}.`,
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

function replies(observations: readonly Observation[], naming: Naming): Block[] {
  const rewritten = observations.filter(({ arm }) => arm === 'golden' || arm === 'custom');
  const groups = groupBy(rewritten, (each) => JSON.stringify([refKey(each), each.at, each.reply]));
  if (groups.size === 0 || groups.size > MOST_REPLIES) return [];
  const quotes = [...groups.values()].flatMap((members) => {
    const [{ log, run, at, arm, reply = '' }] = members;
    const rate = describeRate(rateOf(members.map(({ editMatches }) => editMatches)));
    return [
      paragraph(`Run ${naming.runs([{ log, run }])}, message ${at}, ${arm}. Right edit: ${rate}.`),
      quote(excerpt(reply.replaceAll('**', ''), 1500)),
    ];
  });
  return [heading(3, 'The rewritten replies'), ...quotes];
}

export function rerolls(observations: readonly Observation[], naming: Naming): Block[] {
  if (observations.length === 0) return [];
  return [
    heading(2, 'Rerolls'),
    introduction(observations),
    ...[...groupBy(resultsOf(observations), titleOf)].flatMap(([title, results]) =>
      measure(title, results),
    ),
    ...replies(observations, naming),
  ];
}
