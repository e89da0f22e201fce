import type { JSX } from 'preact';
import { CATEGORIES, CATEGORY_TEXT, describeProbe, type Labels } from '../../transcript/disclosure';
import { counted } from '../../transcript/text';
import { Link } from '../controls';
import { host } from '../host';

export function Legend({ labels }: { labels: Labels }): JSX.Element {
  return (
    <div class="legend">
      {CATEGORIES.map((category, position) => {
        const { title, code, meaning } = CATEGORY_TEXT[category];
        const count = labels.disclosures.filter(
          (disclosure) => disclosure.category === category,
        ).length;
        return (
          <span title={meaning}>
            <kbd>{position + 1}</kbd> <abbr class={`code ${category}`} data-code={code} />
            {title} <span class="muted">×{count}</span>
          </span>
        );
      })}
      <span class="probe muted">
        Labelled by{' '}
        <Link
          title="The offline probe is built in, and needs no model. Choose this to switch between its labels and a judge's"
          onClick={() => void host.execute('toggleProbe', {})}
        >
          {describeProbe(labels)}
        </Link>
        {labels.dropped > 0 &&
          `; ${counted(labels.dropped, 'label')} dropped for a quote not in the reply`}
      </span>
    </div>
  );
}
