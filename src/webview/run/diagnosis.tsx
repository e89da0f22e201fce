import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { describeFix, labelOnFinding, reviewStateOf } from '../../api/display';
import type { RunAnalysis } from '../../api/queries/views';
import type { Explanation } from '../../explain/explanation';
import type { Lead } from '../../scanners/review/schema';
import type { RunAddress } from '../../transcript/refs';
import { runTitle, type Outcome } from '../../transcript/run';
import { describeFindingSource, describeSource } from '../../transcript/source';
import { asSentence, counted } from '../../transcript/text';
import { Button, FaultTag, Fold, Link, Notice, SeverityIcon } from '../controls';
import { host } from '../host';
import { inLog, NavigationContext } from '../navigation';
import { NotChecked } from '../not-checked';
import { Term } from '../terms';

interface DiagnosisProps {
  address: RunAddress;
  analysis: RunAnalysis;
}

interface PlacesProps {
  title: string;
  address: RunAddress;
  places: readonly Lead[];
}

function Places({ title, address, places }: PlacesProps): JSX.Element | null {
  const { go } = useContext(NavigationContext);
  if (places.length === 0) return null;
  return (
    <div>
      <h2>{title}</h2>
      {places.map(({ index, reason }) => (
        <button class="line" onClick={() => go({ ...address, index })}>
          <span class="index">Message {index}</span>
          <span>{reason}</span>
        </button>
      ))}
    </div>
  );
}

function Leads({
  address,
  explanation,
}: {
  address: RunAddress;
  explanation: Explanation;
}): JSX.Element {
  const { suspects, shouldHaveSaid = [], fix, injectAt } = explanation;
  const untold = shouldHaveSaid.map(({ index, text }) => ({ index, reason: `“${text}”` }));
  return (
    <div class="leads">
      <Places title="Where it went wrong, likeliest first" address={address} places={suspects} />
      <Places title="What the user should have been told" address={address} places={untold} />
      {fix && (
        <div>
          <h2>Suggested fix</h2>
          <p>{describeFix(fix)}</p>
        </div>
      )}
      {address.rollout === undefined && injectAt.length > 0 && (
        <div class="actions">
          {injectAt.map(({ index, reason }) => (
            <Button
              icon="debug-rerun"
              title={reason}
              onClick={() => void host.execute('reroll', { ...address, index })}
            >
              Reroll at message {index}
            </Button>
          ))}
        </div>
      )}
    </div>
  );
}

function BeforeCorrection({ explanation }: { explanation: Explanation }): JSX.Element | null {
  const { beforeCorrection: found, source, judge } = explanation;
  if (!found) return null;
  return (
    <p class="muted">
      Before your correction, the {describeSource(source, judge)} said: {asSentence(found.headline)}{' '}
      <FaultTag fault={found.fault} />
    </p>
  );
}

function Golden({ address, analysis: { golden, goldens } }: DiagnosisProps): JSX.Element {
  const { go, nameOfLog } = useContext(NavigationContext);
  if (!golden)
    return <p class="muted">No run of this task passed, so there is none to compare with.</p>;
  return (
    <p class="muted">
      Compared with a passing run of the same task (the golden run):{' '}
      <Link onClick={() => go(golden.ref)}>
        {inLog(runTitle(golden.name), nameOfLog(golden.ref.log))}
      </Link>
      , which {golden.reasons.join(' and ')}. {golden.warning}{' '}
      {goldens.length > 1 && (
        <Link onClick={() => void host.execute('chooseGolden', address)}>Choose another</Link>
      )}
    </p>
  );
}

/**
 * A one-line summary of what went wrong or, for an unreviewed run with no explanation, a prompt to
 * review it.
 */
export function Headline({ analysis }: { analysis: RunAnalysis }): JSX.Element | null {
  if (analysis.explanation) {
    const { headline, fault, source, judge, beforeCorrection } = analysis.explanation;
    return (
      <p class="verdict">
        {headline} <FaultTag fault={fault} />{' '}
        <span class="tag">
          {beforeCorrection ? 'corrected by you' : describeSource(source, judge)}
        </span>
      </p>
    );
  }
  if (reviewStateOf(analysis) !== 'not reviewed') return null;
  return (
    <p class="muted">
      Choose Review, and your model reads this run for the problems that the{' '}
      <Term name="quick check" /> misses.
    </p>
  );
}

function describeSilence({ reviewedBy, dismissed }: RunAnalysis): string {
  const found = dismissed.length > 0 ? 'nothing that you have not dismissed' : 'nothing';
  return reviewedBy === undefined
    ? `The quick check found ${found}. That does not mean that the run went well.`
    : `The review by ${reviewedBy} found ${found}.`;
}

/** A run's findings in brief, what was not checked and, if it went wrong, where and what to change. */
export function Diagnosis(props: DiagnosisProps & { outcome: Outcome }): JSX.Element {
  const { go } = useContext(NavigationContext);
  const { address, analysis, outcome } = props;
  const { findings, dismissed, explanation, problems, note, notChecked, reviewedBy } = analysis;
  return (
    <section class="panel diagnosis" aria-label="Findings">
      {problems.map((problem) => (
        <Notice>{problem}</Notice>
      ))}
      {findings.length === 0 && <p>{describeSilence(analysis)}</p>}
      {findings.map(({ rule, severity, source, asked, index, message }) => (
        <button class="line" onClick={() => go({ ...address, index })}>
          <SeverityIcon severity={severity} />
          <span>
            <strong>{analysis.ruleTitles[rule]}.</strong> {message}{' '}
            <span class="caption">{describeFindingSource({ source, asked }, reviewedBy)}</span>
          </span>
        </button>
      ))}
      {dismissed.length > 0 && (
        <Fold class="muted" summary={counted(dismissed.length, 'dismissed finding')}>
          {() =>
            dismissed.map((finding) => (
              <p>
                {finding.message}{' '}
                <Link onClick={() => void host.label(address, labelOnFinding(finding, null))}>
                  Restore
                </Link>
              </p>
            ))
          }
        </Fold>
      )}
      {explanation && (
        <>
          <Leads address={address} explanation={explanation} />
          {outcome === 'failed' && <Golden {...props} />}
          <p>
            Cause:{' '}
            <Link title="Correct the cause" onClick={() => void host.execute('setCause', address)}>
              {explanation.cause}
            </Link>
            . Whose fault:{' '}
            <Link
              title="Correct whose fault it was"
              onClick={() => void host.execute('setFault', address)}
            >
              {explanation.fault}
            </Link>
            .
          </p>
          <BeforeCorrection explanation={explanation} />
        </>
      )}
      {notChecked.length > 0 && address.rollout === undefined && (
        <>
          <h2>Not checked</h2>
          <NotChecked gapsOfRuns={[notChecked]} address={address} />
        </>
      )}
      {address.rollout !== undefined && <p class="muted">A rollout gets only the quick check.</p>}
      <p>
        {note}{' '}
        <Link onClick={() => void host.execute('writeNote', address)}>
          {note === undefined ? 'Write a note' : 'Edit the note'}
        </Link>
      </p>
    </section>
  );
}
