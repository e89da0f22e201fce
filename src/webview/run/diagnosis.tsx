import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import type { Explanation } from '../../explain/explanation';
import type { RunAnalysis } from '../../study/documents/views';
import type { Address } from '../../study/refs';
import { labelOnFinding } from '../../study/user-labels';
import { runTitle } from '../../transcript/run';
import { counted } from '../../transcript/text';
import { Button, Fold, Link, Notice } from '../controls';
import { host } from '../host';
import { NavigationContext } from '../navigation';
import { SeverityIcon } from './finding-card';

interface DiagnosisProps {
  address: Address;
  analysis: RunAnalysis;
}

function Leads({
  address,
  explanation,
}: {
  address: Address;
  explanation: Explanation;
}): JSX.Element {
  const { go } = useContext(NavigationContext);
  return (
    <div class="leads">
      <p class="caption">The messages where it may have gone wrong, likeliest first</p>
      {explanation.suspects.map(({ index, reason }) => (
        <button class="line" onClick={() => go({ ...address, index })}>
          <span class="index">{index}</span>
          <span>{reason}</span>
        </button>
      ))}
      {address.rollout === undefined && (
        <div class="actions">
          {explanation.injectAt.map(({ index, reason }) => (
            <Button
              icon="debug-rerun"
              title={reason}
              onClick={() => void host.execute('reroll', { ...address, index })}
            >
              Reroll at {index}
            </Button>
          ))}
        </div>
      )}
    </div>
  );
}

function Golden({ address, analysis: { golden, goldens } }: DiagnosisProps): JSX.Element {
  const { go } = useContext(NavigationContext);
  if (!golden) return <p class="muted">No run of this task passed, so there is no golden run.</p>;
  return (
    <p class="muted">
      Golden run: <Link onClick={() => go(golden.ref)}>{runTitle(golden.name)}</Link>, which{' '}
      {golden.reasons.join(' and ')}. {golden.warning}{' '}
      {goldens.length > 1 && (
        <Link onClick={() => void host.execute('chooseGolden', address)}>Choose another</Link>
      )}
    </p>
  );
}

export function Headline({
  explanation: { headline, fault, judge },
}: {
  explanation: Explanation;
}): JSX.Element {
  return (
    <p class="verdict">
      {headline} <span class="tag">fault: {fault.replace('-', ' ')}</span>{' '}
      {judge !== undefined && <span class="tag">reviewed by {judge}</span>}
    </p>
  );
}

/** A run's findings in brief and, if it failed, where to look and where to reroll. */
export function Diagnosis(props: DiagnosisProps): JSX.Element {
  const { go } = useContext(NavigationContext);
  const { address, analysis } = props;
  const { findings, dismissed, explanation, problems, note } = analysis;
  return (
    <section class="panel diagnosis" aria-label="Findings">
      {problems.map((problem) => (
        <Notice>{problem}</Notice>
      ))}
      {findings.length === 0 && <p>No rule finds anything in this run.</p>}
      {findings.map(({ severity, index, message }) => (
        <button class="line" onClick={() => go({ ...address, index })}>
          <SeverityIcon severity={severity} />
          <span>{message}</span>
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
          <Golden {...props} />
          <p>
            Cause:{' '}
            <Link onClick={() => void host.execute('setCause', address)}>{explanation.cause}</Link>.
            Fault:{' '}
            <Link onClick={() => void host.execute('setFault', address)}>{explanation.fault}</Link>.
          </p>
        </>
      )}
      <p>
        {note}{' '}
        <Link onClick={() => void host.execute('writeNote', address)}>
          {note === undefined ? 'Write a note' : 'Edit the note'}
        </Link>
      </p>
    </section>
  );
}
