import type { LogNames } from '../analysis/log-names';
import { describeFix, rankCauses, type Cause } from '../explain/causes';
import type { Diagnosis } from '../explain/explanation';
import type { Lead } from '../scanners/review/schema';
import type { Run } from '../transcript/run';
import { asSentence, counted, excerpt } from '../transcript/text';
import { heading, paragraph, quote, type Block } from './blocks';
import type { DetailsOf, Row } from './data';

const CAUSES_SHOWN = 8;
const RUNS_NAMED = 12;

type Explained = Row & Diagnosis;

function suspectBlocks(run: Run, { index, reason }: Lead): Block[] {
  const { calls: [call] = [], text = '' } = run.messages[index] ?? {};
  const said = call ? `${call.name} ${call.argumentsText}` : text.replaceAll('**', '');
  return [paragraph(`Message ${index}. ${asSentence(reason)}`), quote(excerpt(said, 400))];
}

/** A cause's runs, what to change, and the message where one of them went wrong. */
async function causeBlocks(
  { cause, members, advice, typical }: Cause<Explained>,
  detailsOf: DetailsOf,
  logNames: LogNames,
): Promise<Block[]> {
  const { run, analysis } = await detailsOf(typical);
  const suspect = analysis.explanation?.suspects[0];
  const more = members.length > RUNS_NAMED ? ' and more' : '';
  return [
    heading(3, `${cause} (${members.length})`),
    ...(advice ? [paragraph(advice)] : []),
    paragraph(`Runs: ${logNames.runs(members.slice(0, RUNS_NAMED))}${more}.`),
    paragraph(`For example, run ${logNames.runs([typical])}: ${asSentence(typical.headline)}`),
    ...(typical.fix ? [paragraph(describeFix(typical.fix))] : []),
    ...(suspect ? suspectBlocks(run, suspect) : []),
  ];
}

export async function causes(
  rows: readonly Row[],
  detailsOf: DetailsOf,
  logNames: LogNames,
): Promise<Block[]> {
  const explained = rows.flatMap((row) => (row.diagnosis ? { ...row, ...row.diagnosis } : []));
  const ranked = rankCauses(explained);
  const [commonest] = ranked;
  if (!commonest) return [];
  const examples = await Promise.all(
    ranked.slice(0, CAUSES_SHOWN).map((cause) => causeBlocks(cause, detailsOf, logNames)),
  );
  const bars = ranked.map(({ cause, fault, members }) => ({
    label: cause,
    share: members.length / commonest.members.length,
    figure: `${members.length} (fault: ${fault})`,
  }));
  return [
    heading(2, `Causes of ${counted(explained.length, 'failure')}`),
    { kind: 'bars', bars },
    ...examples.flat(),
  ];
}
