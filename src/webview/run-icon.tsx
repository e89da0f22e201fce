import type { JSX } from 'preact';
import type { RunSummary } from '../analysis/summaries/run-summary';
import { bySeverity, reviewStateOf } from '../api/display';
import type { Severity } from '../rules/rule';
import type { Outcome } from '../transcript/run';
import { Icon, OutcomeIcon, SeverityIcon } from './controls';

interface RunIconProps {
  outcome: Outcome;
  /** Absent until the run has been analysed. */
  checked:
    | (Pick<RunSummary, 'reviewedBy' | 'notChecked'> & {
        findings: readonly { severity: Severity }[];
      })
    | undefined;
}

/**
 * A run's grade or, if it has none, its most severe finding. A tick is shown only after a full
 * review.
 */
export function RunIcon({ outcome, checked }: RunIconProps): JSX.Element {
  if (outcome !== 'ungraded' || !checked) return <OutcomeIcon outcome={outcome} />;
  const [gravest] = checked.findings.toSorted(bySeverity);
  if (gravest) return <SeverityIcon severity={gravest.severity} />;
  const state = reviewStateOf(checked);
  return (
    <span class="outcome ungraded">
      {state === 'reviewed' ? (
        <Icon name="check" label="reviewed, and nothing found" />
      ) : (
        <Icon name="circle-large-outline" label={state} />
      )}
    </span>
  );
}
