import { describeDifference } from '../../reroll/describe-results';
import { CATEGORIES, CATEGORY_TEXT } from '../../transcript/disclosure';
import { counted, percent } from '../../transcript/text';
import type { Catalogue, Lens } from '../analyst';
import { conductOf, contrast, missingCounts } from '../figures/contrast';
import { Naming } from '../naming';
import { refOf, type RunRef } from '../refs';
import { digestsOf, observationsOf, type Study } from '../study';
import { paired } from '../threads/slices';
import { heading, paragraph, type Block } from './blocks';
import { causes } from './causes';
import { findingsByRun, notChecked, problems } from './findings';
import { rerolls } from './rerolls';
import type { DetailsOf, Row } from './row';

const LOGS_IN_TITLE = 3;

function gradeColumns({
  tasks,
  passed,
  failed,
  crashed,
  ungraded,
  passHatK,
}: Catalogue): Record<string, string | number> {
  const rates = Object.entries(passHatK)
    .slice(0, 4)
    .map(([k, rate]) => `pass^${k} ${rate.toFixed(3)}`);
  return {
    Tasks: tasks,
    Passed: passed,
    Failed: failed,
    'Not graded': crashed + ungraded,
    'Of the graded': rates.join(', '),
  };
}

async function outcomes(
  study: Study,
  logs: readonly string[],
  rows: readonly Row[],
  naming: Naming,
): Promise<Block[]> {
  const isGraded = rows.some(({ outcome }) => outcome === 'passed' || outcome === 'failed');
  const columns = await Promise.all(
    logs.map(async (log) => {
      const catalogue = await study.catalogue(log);
      const own = rows.filter((row) => row.log === log);
      return {
        Log: naming.log(log),
        Runs: catalogue.runs,
        Reviewed: own.filter(({ reviewedBy }) => reviewedBy !== undefined).length,
        'With findings': own.filter(({ findings }) => findings.length > 0).length,
        Unreadable: catalogue.damage.length,
        ...(isGraded && gradeColumns(catalogue)),
      };
    }),
  );
  const contrasts = contrast(
    logs.map((log) => ({ name: naming.log(log), digests: rows.filter((row) => row.log === log) })),
  );
  return [
    {
      kind: 'table',
      head: Object.keys(columns[0] ?? {}),
      rows: columns.map((values) => Object.values(values).map(String)),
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
  if (bars.length === 0) return [];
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
  const disputed = rows.flatMap((row) => {
    const { task = '', diagnosis, accident, note } = row;
    const isOthers = diagnosis && !['agent', 'unknown'].includes(diagnosis.fault);
    // A pass by doing nothing is worth a look only where other trials failed.
    const isLucky = accident !== undefined && failedTasks.has(task);
    const reasons = [
      isOthers && `${diagnosis.fault}: ${diagnosis.headline}.`,
      isLucky && `Passed. ${accident}`,
      note && `Note: ${note}`,
    ].filter(Boolean);
    return reasons.length > 0 ? [[task, naming.runs([row]), reasons.join(' ')]] : [];
  });
  disputed.sort(([a = ''], [b = '']) => a.localeCompare(b, 'en', { numeric: true }));
  const table: Block = { kind: 'table', head: ['Task', 'Run', 'Why'], rows: disputed };
  return disputed.length > 0 ? [heading(2, 'Disputed tasks and notes'), table] : [];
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
  const detailsOf: DetailsOf = async (row) => {
    const ref = refOf(row);
    const [run, analysis] = await Promise.all([study.run(ref), study.analyse(ref, lensOn(ref))]);
    return { run, analysis };
  };
  const names =
    logs.length > LOGS_IN_TITLE
      ? [counted(logs.length, 'log')]
      : logs.map((log) => naming.log(log));
  return [
    heading(1, `Untold report: ${names.join(', ')}`),
    ...(await outcomes(study, logs, rows, naming)),
    ...problems(rows, naming),
    ...notChecked(rows),
    ...(await causes(rows, detailsOf, naming)),
    ...disclosure(rows),
    ...rerolls(await observationsOf(study, logs), naming),
    ...disputes(rows, naming),
    ...(await findingsByRun(rows, detailsOf, naming)),
    ...rows.flatMap((row) => row.problems).map(paragraph),
    paragraph(
      'Findings and causes are found automatically, except where they were labelled in Untold, and can be wrong.',
    ),
  ];
}
