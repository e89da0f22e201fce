import type { Cause } from '../../explain/causes';
import type { Diagnosis, Lead } from '../../explain/explanation';
import { SEVERITIES, type Finding } from '../../rules/rule';
import { groupBy } from '../../transcript/group-by';
import { runTitle, type Run } from '../../transcript/run';
import { describeSite } from '../../transcript/site';
import { excerpt } from '../../transcript/text';
import type { Lens } from '../analyst';
import type { Digest } from '../figures/digest';
import type { Naming } from '../naming';
import { refOf, type RunRef } from '../refs';
import type { Study } from '../study';
import { heading, paragraph, quote, type Block } from './blocks';

const RUNS_NAMED = 12;
const FINDINGS_SHOWN = 3;

function suspectBlocks(run: Run, { index, reason }: Lead): Block[] {
  const { calls: [call] = [], text = '' } = run.messages[index] ?? {};
  const said = call ? `${call.name} ${call.argumentsText}` : text.replaceAll('**', '');
  return [paragraph(`Message ${index}. ${reason}:`), quote(excerpt(said, 400))];
}

/** The gravest findings, one for each rule. */
function findingBlocks(run: Run, findings: readonly Finding[]): Block[] {
  return [...groupBy(findings, ({ rule }) => rule).values()]
    .map(([first]) => first)
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity))
    .slice(0, FINDINGS_SHOWN)
    .flatMap(({ message, evidence: [site] }) => [
      paragraph(message),
      ...(site
        ? [quote(`${site.note}, message ${site.index}: ${excerpt(describeSite(run, site), 200)}`)]
        : []),
    ]);
}

/** A cause's runs, and the evidence from one of them. */
export async function causeExample(
  study: Study,
  { cause, members }: Cause<RunRef & Digest & Diagnosis>,
  lensOn: (ref: RunRef) => Lens,
  naming: Naming,
): Promise<Block[]> {
  // Of the runs with any finding, the one with the fewest shows the cause most plainly.
  const clutter = ({ rules }: Digest): number => rules.length || Number.MAX_SAFE_INTEGER;
  const [row] = members.toSorted((a, b) => clutter(a) - clutter(b));
  if (!row) return [];
  const ref = refOf(row);
  const [run, { explanation, findings }] = await Promise.all([
    study.run(ref),
    study.analyse(ref, lensOn(ref)),
  ]);
  const suspect = explanation?.suspects[0];
  const positions = naming.runs(members.slice(0, RUNS_NAMED));
  return [
    heading(3, `${cause} (${members.length})`),
    paragraph(
      `Runs ${positions}${members.length > RUNS_NAMED ? ' and more' : ''}. For example, run ${naming.runs([ref])} (${runTitle(run)}): ${row.headline}.`,
    ),
    ...(suspect ? suspectBlocks(run, suspect) : []),
    ...findingBlocks(run, findings),
  ];
}
