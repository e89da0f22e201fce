import type { JSX } from 'preact';
import type { EditMistake } from '../../compare/edit-mistakes';
import type { RunAddress } from '../../transcript/refs';
import type { Run } from '../../transcript/run';
import { excerpt } from '../../transcript/text';
import { Link } from '../controls';
import { host } from '../host';
import { Term } from '../terms';
import { preview } from '../text/json-tree';
import { Markdown } from '../text/markdown';
import { PlainText } from '../text/plain-text';
import { EditComparison } from './edit-comparison';

export function TaskView({
  address,
  run,
  editMistakes,
}: {
  address: RunAddress;
  run: Run;
  editMistakes: readonly EditMistake[];
}): JSX.Element {
  const { brief, policy, expected } = run;
  const edits = expected?.actions.filter(({ kind }) => kind === 'edit') ?? [];
  return (
    <>
      <section class="panel" aria-label="Brief">
        <h2>
          What the user wanted (the <Term name="brief" />)
        </h2>
        <PlainText text={brief ?? 'The log does not say.'} />
        <Link onClick={() => void host.execute('setBrief', address)}>
          {brief === undefined
            ? "See or edit the brief that rerolls derive from the user's messages"
            : 'Edit it'}
        </Link>
      </section>
      {(expected !== undefined || run.outcome !== 'ungraded') && (
        <section class="panel" aria-label="Expected edits">
          <h2>
            Changes that the task expects (its <Term name="edit">edits</Term>)
          </h2>
          {edits.length === 0 && (
            <p>
              {expected ? 'None: the task is passed by changing nothing.' : 'The log does not say.'}
            </p>
          )}
          {edits.map((edit) => (
            <p class="data">
              {excerpt(edit.name)}{' '}
              <span class="muted">{preview(JSON.stringify(edit.arguments ?? {}), 600)}</span>
            </p>
          ))}
          {expected?.answers.map((answer) => (
            <p>A reply must give “{excerpt(answer, 200)}”.</p>
          ))}
          {editMistakes.map(({ actual, wanted }) => (
            <EditComparison
              runs={[run]}
              actual={actual}
              wanted={wanted}
              titles={['This run', expected ? 'Expected' : 'Passing run']}
            />
          ))}
        </section>
      )}
      <section class="panel" aria-label="Policy">
        <h2>The agent's system prompt</h2>
        <Markdown text={policy ?? 'The log has none.'} />
      </section>
    </>
  );
}
