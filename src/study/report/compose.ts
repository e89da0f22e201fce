import { rankCauses } from '../../explain/causes';
import { describeDifference } from '../../reroll/describe-results';
import { CATEGORIES, CATEGORY_TEXT } from '../../transcript/disclosure';
import { counted, percent } from '../../transcript/text';
import type { Lens } from '../analyst';
import { conductOf, contrast, missingCounts } from '../figures/contrast';
import type { Digest } from '../figures/digest';
import { Naming } from '../naming';
import type { RunRef } from '../refs';
import { digestsOf, observationsOf, type Study } from '../study';
import { paired } from '../threads/slices';
import { heading, paragraph, type Block } from './blocks';
import { causeExample } from './cause-example';
import { rerolls } from './rerolls';

type Row = RunRef & Digest;

const LOGS_IN_TITLE = 3;
const CAUSES_SHOWN = 8;

async function outcomes(
  study: Study,
  logs: readonly string[],
  rows: readonly Row[],
  naming: Naming,
): Promise<Block[]> {
  const table = await Promise.all(
    logs.map(async (log) => {
      const { runs, tasks, passed, failed, crashed, ungraded, passHatK, damage } =
        await study.catalogue(log);
      const rates = Object.entries(passHatK)
        .slice(0, 4)
        .map(([k, rate]) => `pass^${k} ${rate.toFixed(3)}`);
      return [
        naming.log(log),
        ...[runs, tasks, passed, failed, crashed + ungraded, damage.length].map(String),
        rates.join(', '),
      ];
    }),
  );
  const contrasts = contrast(
    logs.map((log) => ({ name: naming.log(log), digests: rows.filter((row) => row.log === log) })),
  );
  return [
    {
      kind: 'table',
      head: [
        'Log',
        'Runs',
        'Tasks',
        'Passed',
        'Failed',
        'Not graded',
        'Unreadable',
        'Of the graded',
      ],
      rows: table,
    },
    ...contrasts.flatMap(({ log, versusFirst, confounds }) =>
      versusFirst
        ? paragraph(
            `${log} against the first, ${describeDifference(versusFirst)}. ${confounds.join(' ')}`,
          )
        : [],
    ),
  ];
}

function disclosure(rows: readonly Row[]): Block[] {
  const bars = CATEGORIES.flatMap((category) =>
    (['passed', 'failed'] as const).flatMap((outcome) => {
      const { replies, disclosing } = conductOf(rows.filter((row) => row.outcome === outcome));
      const share = disclosing[category] / replies;
      return replies === 0
        ? []
        : {
            label: `${CATEGORY_TEXT[category].title}, ${outcome} runs`,
            share,
            figure: `${percent(share)} (${disclosing[category]} of ${replies})`,
          };
    }),
  );
  const missing = missingCounts(rows).map(
    ([category, count]) => `${CATEGORY_TEXT[category].title.toLowerCase()} ${count}`,
  );
  return [
    heading(2, 'What replies disclosed'),
    { kind: 'bars', bars },
    paragraph(`Runs found to lack each category: ${missing.join(', ')}.`),
  ];
}

function disputes(rows: readonly Row[], naming: Naming): Block[] {
  const failedTasks = new Set(
    rows.filter(({ outcome }) => outcome === 'failed').map(({ task }) => task),
  );
  const disputed = rows.flatMap(({ task = '', log, run, diagnosis, accident, note }) => {
    const isOthers = diagnosis && !['agent', 'unknown'].includes(diagnosis.fault);
    // A pass by doing nothing is worth a look only where other trials failed.
    const isLucky = accident !== undefined && failedTasks.has(task);
    const reasons = [
      isOthers && `${diagnosis.fault}: ${diagnosis.headline}.`,
      isLucky && `Passed. ${accident}`,
      note && `Note: ${note}`,
    ].filter(Boolean);
    return reasons.length > 0 ? [[task, naming.runs([{ log, run }]), reasons.join(' ')]] : [];
  });
  disputed.sort(([a = ''], [b = '']) => a.localeCompare(b, 'en', { numeric: true }));
  const table: Block = { kind: 'table', head: ['Task', 'Run', 'Why'], rows: disputed };
  return [heading(2, 'Disputed tasks and notes'), disputed.length > 0 ? table : paragraph('None.')];
}

/** The write-up of a triage: what failed, why, with what evidence, and what rerolls showed. */
export async function composeReport(
  study: Study,
  logs: readonly string[],
  refs: readonly RunRef[],
  lensOn: (ref: RunRef) => Lens,
): Promise<Block[]> {
  const naming = new Naming(logs);
  const digests = await digestsOf(study, refs, lensOn);
  const rows = paired(refs, digests).map(([ref, digest]): Row => ({ ...ref, ...digest }));
  const failures = rows.flatMap((row) => (row.diagnosis ? { ...row, ...row.diagnosis } : []));
  const causes = rankCauses(failures);
  const examples = await Promise.all(
    causes.slice(0, CAUSES_SHOWN).map((cause) => causeExample(study, cause, lensOn, naming)),
  );
  const observations = await observationsOf(study, logs);
  const most = causes[0]?.members.length ?? 1;
  return [
    heading(
      1,
      `Untold report: ${logs.length > LOGS_IN_TITLE ? counted(logs.length, 'log') : logs.map((log) => naming.log(log)).join(', ')}`,
    ),
    ...(await outcomes(study, logs, rows, naming)),
    heading(2, `Causes of ${counted(failures.length, 'failure')}`),
    {
      kind: 'bars',
      bars: causes.map(({ cause, fault, members }) => ({
        label: cause,
        share: members.length / most,
        figure: `${members.length} (${fault})`,
      })),
    },
    ...examples.flat(),
    ...disclosure(rows),
    ...rerolls(observations, naming),
    ...disputes(rows, naming),
    ...rows.flatMap(({ problems }) => problems).map(paragraph),
    paragraph(
      'Causes and disclosures are found automatically, except where they were labelled in Untold, and can be wrong.',
    ),
  ];
}
