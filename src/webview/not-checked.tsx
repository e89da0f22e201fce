import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import type { Gap, Remedy } from '../analysis/summaries/not-checked';
import { summariseGaps } from '../api/display';
import { groupBy } from '../transcript/group-by';
import type { RunAddress } from '../transcript/refs';
import { counted } from '../transcript/text';
import { Button, Link } from './controls';
import { host } from './host';
import { NavigationContext } from './navigation';
import { QUESTION_BOX_ID } from './overview/questions';
import { TOOL_KINDS_ID } from './overview/tool-kinds';

const REMEDY_TITLES: Record<Remedy, string> = {
  review: 'Start a review',
  'use-reviews': 'Use the reviews',
  'other-model': 'Try another model',
  'confirm-tools': 'Check the tool kinds',
  ask: 'Ask the checks',
  answer: 'See the answers',
};

interface NotCheckedProps {
  gapsOfRuns: readonly (readonly Gap[])[];
  /** The one run that the gaps are about, if they are not about the whole log. */
  address?: RunAddress;
}

/** What was not checked and why, with a button for each remedy. */
export function NotChecked({ gapsOfRuns, address }: NotCheckedProps): JSX.Element {
  const { browse, go } = useContext(NavigationContext);
  const apply = (remedy: Remedy): void => {
    if (remedy === 'review') void host.execute(address ? 'reviewRun' : 'reviewLog', address ?? {});
    else if (remedy === 'use-reviews') void host.execute('toggleProbe', {});
    else if (remedy === 'other-model') void host.execute('reviewAgain', {});
    else if (remedy === 'ask') void host.execute('askChecks', {});
    else if (remedy === 'answer' && address) go(null);
    else if (remedy === 'answer') document.getElementById(QUESTION_BOX_ID)?.focus();
    else if (address) void host.execute('setToolKind', address);
    else document.getElementById(TOOL_KINDS_ID)?.focus();
  };
  return (
    <>
      {[...groupBy(summariseGaps(gapsOfRuns), ({ remedy }) => remedy)].map(([remedy, gaps]) => (
        <div class="gaps">
          <div>
            {gaps.map(({ kind, runs, reason }) => (
              <p>
                {address ? (
                  'This run'
                ) : (
                  <Link onClick={() => browse({ facet: 'Not checked', value: kind })}>
                    {runs} of {counted(gapsOfRuns.length, 'run')}
                  </Link>
                )}
                : {reason}
              </p>
            ))}
          </div>
          <Button onClick={() => apply(remedy)}>{REMEDY_TITLES[remedy]}</Button>
        </div>
      ))}
    </>
  );
}
