import type { JSX } from 'preact';
import { CATEGORIES, CATEGORY_TEXT, describeProbe, type Labels } from '../../transcript/disclosure';
import type { RunAddress } from '../../transcript/refs';
import { Link } from '../controls';
import { host } from '../host';
import { Term } from '../terms';

interface LegendProps {
  labels: Labels;
  address: RunAddress;
  /** Whether the user has chosen to ignore the judge's stored results. */
  isOffline: boolean;
}

function Switch({ labels, address, isOffline }: LegendProps): JSX.Element {
  if (labels.judge === undefined && !isOffline)
    return (
      <Link onClick={() => void host.execute('judgeRun', address)}>Highlight with a model</Link>
    );
  return (
    <Link onClick={() => void host.execute('toggleProbe', {})}>
      {isOffline ? "Show the model's results" : 'Show offline results'}
    </Link>
  );
}

export function Legend(props: LegendProps): JSX.Element {
  const { labels, address } = props;
  return (
    <div class="legend">
      {CATEGORIES.map((category) => {
        const { title, code, meaning } = CATEGORY_TEXT[category];
        const count = labels.disclosures.filter((each) => each.category === category).length;
        return (
          count > 0 && (
            <span title={meaning}>
              <abbr class={`code ${category}`} data-code={code} />
              {title} <span class="muted">×{count}</span>
            </span>
          )
        );
      })}
      <span class="probe muted">
        <Term name="disclosure">Highlights</Term> by {describeProbe(labels)}
        {labels.dropped > 0 && `; ${labels.dropped} left out for misquoting the reply`}.{' '}
        {address.rollout === undefined && <Switch {...props} />}
      </span>
    </div>
  );
}
