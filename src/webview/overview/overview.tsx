import type { JSX } from 'preact';
import { useContext, useMemo } from 'preact/hooks';
import type { RunSummary } from '../../analysis/summaries/run-summary';
import { describeCoverage, isUnconfirmed, reviewStateOf, summariseTools } from '../../api/display';
import { counted } from '../../transcript/text';
import { Button, Link, OutcomeIcon } from '../controls';
import { host } from '../host';
import { NavigationContext } from '../navigation';
import { NotChecked } from '../not-checked';
import type { LogView } from '../protocol';
import type { Row } from '../run-list/filter';
import { Activity } from '../run/rollouts';
import { Term } from '../terms';
import { Agreement } from './agreement';
import { ArmResults } from './arm-results';
import { Section } from './bars';
import { Causes } from './causes';
import { DisclosureRates, MissingCategories } from './disclosure-charts';
import { Experiments } from './experiments';
import { Lengths } from './lengths';
import { LogContrastTable } from './log-contrast';
import { Problems } from './problems';
import { Questions } from './questions';
import { TaskGrid } from './task-grid';
import { ToolKinds } from './tool-kinds';

/** A folder may hold thousands of logs, too many to give each its own figures. */
const MOST_LOGS_SHOWN = 12;

function isGraded({ passed, failed }: LogView): boolean {
  return passed + failed > 0;
}

function LogFigures({
  log,
  isAdded,
  isAlone,
}: {
  log: LogView;
  isAdded: boolean;
  isAlone: boolean;
}): JSX.Element {
  const { browse } = useContext(NavigationContext);
  const ofLog = isAlone ? [] : [{ facet: 'Log' as const, value: log.name }];
  const outcomes = (['passed', 'failed', 'crashed', 'ungraded'] as const).filter(
    (outcome) => log[outcome] > 0 && log.ungraded < log.runs,
  );
  return (
    <div class="log-figures">
      {!isAlone && <strong>{log.name}</strong>}
      <span>
        {counted(log.runs, 'run')}
        {log.tasks < log.runs && ` of ${counted(log.tasks, 'task')}`}
        {log.ungraded === log.runs && ', with no pass or fail grades'}
      </span>
      {outcomes.map((outcome) => (
        <Link onClick={() => browse({ facet: 'Outcome', value: outcome }, ...ofLog)}>
          <OutcomeIcon outcome={outcome} /> {log[outcome]} {outcome}
        </Link>
      ))}
      {Object.entries(log.passHatK)
        .slice(0, 4)
        .map(([k, rate]) => (
          <span>
            <Term name="pass^k">
              pass<sup>{k}</sup>
            </Term>{' '}
            <strong>{rate.toFixed(3)}</strong>
          </span>
        ))}
      {isGraded(log) && (
        <span class="muted">
          averaged by task, from {counted(log.passed + log.failed, 'graded run')}
        </span>
      )}
      {log.marked > 0 && (
        <Link title="Remove marks" onClick={() => void host.execute('removeMarks', {})}>
          {counted(log.marked, 'outcome')} marked by you
        </Link>
      )}
      {isAdded && (
        <Link onClick={() => void host.execute('removeLog', { log: log.path, run: 0 })}>
          Remove
        </Link>
      )}
    </div>
  );
}

/** Says who has read the runs and, while some have no review, what a review would do. */
function Coverage({ summaries }: { summaries: RunSummary[] }): JSX.Element {
  const states = new Set(summaries.map(reviewStateOf));
  const judges = [...new Set(summaries.flatMap(({ reviewedBy }) => reviewedBy ?? []))];
  const toggle = (): void => void host.execute('toggleProbe', {});
  if (states.has('quick check only')) {
    return (
      <p class="coverage">
        Only the <Term name="quick check" /> is shown.{' '}
        <Link onClick={toggle}>Show the reviews too</Link>
      </p>
    );
  }
  const reviewed = summaries.filter(({ reviewedBy }) => reviewedBy !== undefined).length;
  return (
    <p class="coverage">
      {reviewed > 0 ? (
        <>
          {judges.join(' and ')} reviewed {reviewed} of {counted(summaries.length, 'run')}
          {reviewed < summaries.length || states.has('partly checked')
            ? ` (${describeCoverage(summaries)}). `
            : '. '}
          <Link onClick={toggle}>Show the quick check only</Link>
        </>
      ) : (
        <>
          <strong>Not reviewed yet.</strong> Choose Review, and your model reads each run for false
          beliefs left uncorrected, wrong statements and broken rules, most of which the{' '}
          <Term name="quick check" /> misses.
        </>
      )}
    </p>
  );
}

export function Overview({
  logs,
  rows,
}: {
  logs: LogView[] | undefined;
  rows: readonly Row[];
}): JSX.Element {
  const summaries = useMemo(() => rows.flatMap(({ summary }) => summary ?? []), [rows]);
  const tools = useMemo(() => summariseTools(summaries).filter(isUnconfirmed), [summaries]);
  const checks = useMemo(() => logs?.flatMap((log) => log.checks) ?? [], [logs]);
  if (!logs) return <main class="placeholder">Counting runs…</main>;
  if (rows.length === 0)
    return (
      <main class="placeholder">
        This log holds no runs yet. It is read again whenever it changes.
      </main>
    );
  const isAlone = logs.length === 1;
  const shownLogs = logs.slice(0, MOST_LOGS_SHOWN);
  const isAnalysed = summaries.length === rows.length;
  const needsReview =
    summaries.length === 0 ||
    summaries.some((summary) => reviewStateOf(summary) === 'not reviewed');
  const hasFailures =
    logs.some(({ failed }) => failed > 0) || summaries.some(({ diagnosis }) => diagnosis);
  // While answers are hidden, a check would wrongly look as if it had never been asked.
  const isOffline = summaries.some((summary) => reviewStateOf(summary) === 'quick check only');
  const gapsOfRuns = summaries.map(({ notChecked }) => notChecked);
  const toolKinds = tools.length > 0 && <ToolKinds tools={tools} />;
  // If most runs have grades, failures matter more than findings, so their causes come first.
  const isBenchmark =
    2 * logs.reduce((sum, { passed, failed }) => sum + passed + failed, 0) > rows.length;
  return (
    <main class="run">
      <header class="run-header">
        <div class="headline">
          <h1>Overview</h1>
          <span class="muted" role="status">
            {!isAnalysed && `analysed ${summaries.length} of ${rows.length} runs`}
          </span>
          <div class="actions">
            {needsReview && (
              <Button
                icon="checklist"
                isPrimary
                title="Choose a sample or all runs, and see the cost first"
                onClick={() => void host.execute('reviewLog', {})}
              >
                Review
              </Button>
            )}
            <Button
              icon="export"
              isPrimary={!needsReview}
              title="Save a write-up to send"
              onClick={() => void host.execute('report', {})}
            >
              Report
            </Button>
            <Button
              icon="add"
              title="Show another log beside this one"
              onClick={() => void host.execute('addLog', {})}
            >
              Add log
            </Button>
          </div>
        </div>
        {shownLogs.map((log, position) => (
          <LogFigures log={log} isAdded={position > 0} isAlone={isAlone} />
        ))}
        {logs.length > shownLogs.length && (
          <p class="muted">
            And {counted(logs.length - shownLogs.length, 'more log')}, whose runs are in the list
            and count among the problems and causes below.
          </p>
        )}
        <Coverage summaries={summaries} />
        <Activity />
      </header>
      <div class="overview" tabIndex={0}>
        <Questions rows={rows} checks={isOffline ? [] : checks} />
        {!isAlone && isAnalysed && logs.length <= MOST_LOGS_SHOWN && (
          <LogContrastTable logs={logs} rows={rows} />
        )}
        {isBenchmark && <Causes summaries={summaries} />}
        <Problems rows={rows} shownAtFirst={isBenchmark ? 3 : 6} />
        {!isBenchmark && <Causes summaries={summaries} />}
        {gapsOfRuns.some((gaps) => gaps.length > 0) && (
          <Section title="Not checked" isWide>
            <NotChecked gapsOfRuns={gapsOfRuns} />
          </Section>
        )}
        {!isBenchmark && toolKinds}
        <ArmResults hasFailures={hasFailures} />
        <Experiments />
        {shownLogs.filter(isGraded).map(({ path, name }) => (
          <TaskGrid
            title={isAlone ? 'Tasks' : `Tasks of ${name}`}
            rows={rows.filter(({ ref }) => ref.log === path)}
          />
        ))}
        <DisclosureRates summaries={summaries} />
        <div class="section">
          <MissingCategories summaries={summaries} />
          <Lengths rows={rows} />
        </div>
        <Agreement rows={rows} />
        {isBenchmark && toolKinds}
      </div>
    </main>
  );
}
