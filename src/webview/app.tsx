import type { JSX } from 'preact';
import { useEffect, useErrorBoundary, useMemo, useState } from 'preact/hooks';
import { describeStoreProblems, NOT_UNDERSTOOD_ADVICE, notUnderstoodLines } from '../api/display';
import type { Damage } from '../formats/damage';
import type { NotUnderstood } from '../formats/not-understood';
import { asSentence, counted, messageOf } from '../transcript/text';
import { Button, Icon, Link, Notice } from './controls';
import { usePersistentState, useLoaded } from './hooks';
import { host, view } from './host';
import { FIRST_REVISIONS } from './navigation';
import type { Destination, Notices } from './protocol';
import { forgetRuns } from './run-cache';
import { Workspace } from './workspace';

const MOST_DAMAGE_SHOWN = 50;

function OpenFailure({ message }: { message: string }): JSX.Element {
  return (
    <main class="refusal">
      <Icon name="warning" />
      <h1>Untold cannot open this file</h1>
      <p role="alert">{message}</p>
      <Button isPrimary onClick={() => void host.execute('reopenAsText', {})}>
        Open as text
      </Button>
      <Button onClick={() => void host.execute('reload', {})}>Try again</Button>
    </main>
  );
}

function DamageNotice({ name, damage }: { name: string; damage: Damage[] }): JSX.Element {
  return (
    <Notice>
      <details open={damage.length <= 3}>
        <summary>
          {counted(damage.length, 'part')} of {name} cannot be read. The rest is shown.
        </summary>
        <ul>
          {damage.slice(0, MOST_DAMAGE_SHOWN).map(({ line, message }) => (
            <li>
              Line {line}: {message}
            </li>
          ))}
        </ul>
      </details>
    </Notice>
  );
}

function NotUnderstoodNotice({
  name,
  kinds,
}: {
  name: string;
  kinds: NotUnderstood[];
}): JSX.Element {
  const total = kinds.reduce((sum, { count }) => sum + count, 0);
  return (
    <Notice>
      <details open={kinds.length <= 3}>
        <summary>
          Untold does not understand {counted(total, 'part')} of {name}. {NOT_UNDERSTOOD_ADVICE}
        </summary>
        <ul>
          {notUnderstoodLines(kinds).map((line) => (
            <li>{line}</li>
          ))}
        </ul>
      </details>
    </Notice>
  );
}

function FileNotices({ unreadable, configErrors }: Notices): JSX.Element {
  const [configError] = configErrors;
  return (
    <>
      {unreadable.map(({ path, name, reason, isOwn }) => (
        <Notice>
          {name} cannot be read just now, and will be back once it can. {asSentence(reason)}{' '}
          {!isOwn && (
            <Link onClick={() => void host.execute('removeLog', { log: path, run: 0 })}>
              Remove it from this view
            </Link>
          )}
        </Notice>
      ))}
      {configError && (
        <Notice>
          {configError.name}, line {configError.line}: {configError.message}{' '}
          {configErrors.length > 1 && `Problems lists all ${configErrors.length} errors. `}
          Its valid settings still apply, but reviews, rerolls and reports wait until it is fixed.
        </Notice>
      )}
    </>
  );
}

export function App(): JSX.Element {
  const [revisions, setRevisions] = useState(FIRST_REVISIONS);
  const [chosen, go] = usePersistentState<Destination | null | undefined>('destination', undefined);
  view.reveal = go;
  view.refresh = (topic) => {
    if (topic === 'log' || topic === 'labels') forgetRuns();
    setRevisions((old) => ({ ...old, [topic]: old[topic] + 1 }));
  };

  const opened = useLoaded(() => host.open(), '', revisions.log);
  const logs = useLoaded(async () => opened.value && host.logs(), '', opened.value);
  const { log = '', start, runCount = 0 } = opened.value ?? {};
  useEffect(() => start && go(start), [start]);
  const firstRun = useMemo(() => ({ log, run: 0 }), [log]);
  const isSingle = runCount === 1 && (logs.value?.length ?? 1) === 1;
  const opening = isSingle ? firstRun : null;

  const [failure] = useErrorBoundary() as [unknown, () => void];
  const error = failure ? messageOf(failure) : (opened.error ?? logs.error);
  if (error !== undefined) return <OpenFailure message={error} />;
  if (!opened.value) return <p class="placeholder">Reading the log…</p>;
  return (
    <>
      <FileNotices {...opened.value} />
      {logs.value?.map(
        ({ name, damage }) => damage.length > 0 && <DamageNotice name={name} damage={damage} />,
      )}
      {logs.value?.map(
        ({ name, notUnderstood }) =>
          notUnderstood.length > 0 && <NotUnderstoodNotice name={name} kinds={notUnderstood} />,
      )}
      {logs.value
        ?.flatMap(({ storeProblems }) => describeStoreProblems(storeProblems))
        .map((message) => (
          <Notice>{message}</Notice>
        ))}
      <Workspace
        logs={logs.value}
        destination={chosen === undefined ? opening : chosen}
        go={go}
        revisions={revisions}
      />
    </>
  );
}
