import type { LogNames } from '../analysis/log-names';
import { describeFix, rankCauses, type Cause } from '../explain/causes';
import type { Diagnosis } from '../explain/explanation';
import type { Lead } from '../scanners/review/schema';
import { describeSite } from '../transcript/site';
import { asSentence, counted } from '../transcript/text';
import { heading, paragraph, quote, type Block } from './blocks';
import type { DetailsOf, Row, RunDetails } from './data';
import { passageOf } from './passage';

const CAUSES_SHOWN = 8;
const RUNS_NAMED = 12;
const LONGEST_QUOTE = 1200;

type Explained = Row & Diagnosis;

/**
 * The text used to choose which passage of a message to quote: that of the message's own findings,
 * or else of all findings.
 */
function claimAt(index: number, { run, analysis: { findings } }: RunDetails): string {
  const own = findings.filter((finding) => finding.index === index && finding.call === undefined);
  if (own.length > 0) return own.map((finding) => describeSite(run, finding)).join(' ');
  return findings.map((finding) => `${finding.message} ${describeSite(run, finding)}`).join(' ');
}

function suspectBlocks(details: RunDetails, { index, reason }: Lead): Block[] {
  const { run, mask } = details;
  const { calls: [call] = [], text = '' } = run.messages[index] ?? {};
  const said = call ? `${call.name} ${call.argumentsText}` : text;
  return [
    paragraph(`Message ${index}. ${asSentence(reason)}`),
    quote(passageOf(mask(said), mask(claimAt(index, details)), LONGEST_QUOTE)),
  ];
}

/** A cause's runs, what to change, and the message where one of them went wrong. */
async function causeBlocks(
  { cause, members, advice, typical }: Cause<Explained>,
  detailsOf: DetailsOf,
  logNames: LogNames,
): Promise<Block[]> {
  const details = await detailsOf(typical);
  const suspect = details.analysis.explanation?.suspects[0];
  const more = members.length > RUNS_NAMED ? ' and more' : '';
  return [
    heading(3, `${cause} (${members.length})`),
    ...(advice ? [paragraph(advice)] : []),
    paragraph(`Runs: ${logNames.runs(members.slice(0, RUNS_NAMED))}${more}.`),
    paragraph(`For example, run ${logNames.runs([typical])}: ${asSentence(typical.headline)}`),
    ...(typical.fix ? [paragraph(describeFix(typical.fix))] : []),
    ...(suspect ? suspectBlocks(details, suspect) : []),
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
