import type { JSX } from 'preact';
import { useContext, useMemo, useState } from 'preact/hooks';
import type { RunSummary } from '../../analysis/summaries/run-summary';
import { describeFix, rankCauses } from '../../api/display';
import { counted } from '../../transcript/text';
import { FaultTag, Link } from '../controls';
import { NavigationContext } from '../navigation';
import type { Filter } from '../run-list/filter';
import { Bar, Section } from './bars';

const CAUSES_AT_FIRST = 8;

export function Causes({ summaries }: { summaries: RunSummary[] }): JSX.Element | null {
  const { browse } = useContext(NavigationContext);
  const [limit, setLimit] = useState(CAUSES_AT_FIRST);
  const causes = useMemo(
    () => rankCauses(summaries.flatMap(({ diagnosis }) => diagnosis ?? [])),
    [summaries],
  );
  const most = causes[0]?.members.length;
  if (most === undefined) return null;

  const explained = summaries.filter(({ diagnosis }) => diagnosis);
  const title = explained.every(({ outcome }) => outcome === 'failed')
    ? `Causes of ${counted(explained.length, 'failure')}`
    : `Why ${counted(explained.length, 'run')} went wrong`;
  const fixes = causes.some(({ typical }) => typical.fix)
    ? 'Under each is what to change.'
    : 'A review adds a suggested change for each run.';
  const filtersFor = (cause: string, fault: string): Filter[] => {
    const filters: Filter[] = [{ facet: 'Cause', value: cause }];
    const hasSeveralFaults = causes.filter((each) => each.cause === cause).length > 1;
    return hasSeveralFaults ? [...filters, { facet: 'Fault', value: fault }] : filters;
  };
  return (
    <Section title={title} note={`Choose a cause to see its runs. ${fixes}`} isWide>
      <div class="bars long">
        {causes.slice(0, limit).map(({ cause, fault, members, advice, typical }) => (
          <>
            <Bar
              label={
                <>
                  {cause} {fault !== 'agent' && <FaultTag fault={fault} />}
                </>
              }
              share={members.length / most}
              figure={String(members.length)}
              tone="failed"
              onClick={() => browse(...filtersFor(cause, fault))}
            />
            {advice && <p class="fix">{advice}</p>}
            {typical.fix && <p class="fix">From one run's review. {describeFix(typical.fix)}</p>}
          </>
        ))}
      </div>
      {causes.length > limit && (
        <Link onClick={() => setLimit(Infinity)}>
          {counted(causes.length - limit, 'more cause')}
        </Link>
      )}
    </Section>
  );
}
