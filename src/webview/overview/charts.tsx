import type { JSX } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { rankCauses } from '../../explain/causes';
import { conductOf, missingCounts } from '../../study/figures/contrast';
import type { Digest } from '../../study/figures/digest';
import { CATEGORIES, CATEGORY_TEXT } from '../../transcript/disclosure';
import { counted, percent } from '../../transcript/text';
import { Link } from '../controls';
import { host } from '../host';
import { NavigationContext } from '../navigation';
import type { Filter } from '../run-list/filter';
import { Bar, Section } from './bars';

const CAUSES_AT_FIRST = 8;

export function Causes({
  digests,
  isComplete,
}: {
  digests: Digest[];
  isComplete: boolean;
}): JSX.Element {
  const { browse } = useContext(NavigationContext);
  const [limit, setLimit] = useState(CAUSES_AT_FIRST);
  const failures = digests.flatMap(({ diagnosis }) => diagnosis ?? []);
  const causes = rankCauses(failures);
  const otherwise = isComplete
    ? 'No run is graded as failed. Where a log has no grades, open a good run and mark it as golden.'
    : 'Analysing…';
  const note =
    failures.length > 0
      ? 'Choose a cause to see its runs, each at the message where it went wrong.'
      : otherwise;
  const title =
    failures.length > 0 ? `Causes of ${counted(failures.length, 'failure')}` : 'Causes of failure';
  const filtersFor = (cause: string, fault: string): Filter[] => {
    const filters: Filter[] = [{ facet: 'Cause', value: cause }];
    const hasSeveralFaults = causes.filter((each) => each.cause === cause).length > 1;
    return hasSeveralFaults ? [...filters, { facet: 'Fault', value: fault }] : filters;
  };
  return (
    <Section title={title} note={note} isWide>
      <div class="bars long">
        {causes.slice(0, limit).map(({ cause, fault, members }) => (
          <Bar
            label={
              <>
                {cause} {fault !== 'agent' && <span class="tag">{fault.replace('-', ' ')}</span>}
              </>
            }
            share={members.length / (causes[0]?.members.length ?? 1)}
            figure={String(members.length)}
            tone="failed"
            onClick={() => browse(...filtersFor(cause, fault))}
          />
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

export function DisclosureRates({ digests }: { digests: Digest[] }): JSX.Element {
  const { browse } = useContext(NavigationContext);
  const sides = (['passed', 'failed', 'ungraded'] as const)
    .map((outcome) => ({
      outcome,
      ...conductOf(digests.filter((digest) => digest.outcome === outcome)),
    }))
    .filter(({ replies }) => replies > 0);
  const most = Math.max(
    0.01,
    ...sides.flatMap(({ disclosing, replies }) =>
      Object.values(disclosing).map((count) => count / replies),
    ),
  );
  return (
    <Section
      title="What replies disclose"
      note={`Of ${sides.map(({ outcome, replies }) => `${counted(replies, 'reply', 'replies')} in ${outcome} runs`).join(' and ') || 'no replies'}.`}
    >
      <div class="bars">
        {CATEGORIES.flatMap((category) =>
          sides.map(({ outcome, replies, disclosing }, position) => (
            <Bar
              label={
                <span class="split">
                  {position === 0 ? CATEGORY_TEXT[category].title : ''}
                  <span class="muted">{outcome}</span>
                </span>
              }
              share={disclosing[category] / replies / most}
              figure={`${percent(disclosing[category] / replies)} (${disclosing[category]})`}
              tone={outcome}
              onClick={() =>
                browse(
                  { facet: 'Discloses', value: category },
                  { facet: 'Outcome', value: outcome },
                )
              }
            />
          )),
        )}
      </div>
    </Section>
  );
}

export function MissingCategories({ digests }: { digests: Digest[] }): JSX.Element {
  const { browse } = useContext(NavigationContext);
  const counts = missingCounts(digests);
  return (
    <Section title="What was left untold" note="Runs found to lack each category.">
      <div class="bars">
        {counts.map(([category, count]) => (
          <Bar
            label={CATEGORY_TEXT[category].title}
            share={count / Math.max(1, counts[0]?.[1] ?? 1)}
            figure={String(count)}
            tone={category}
            onClick={() => browse({ facet: 'Lacks', value: category })}
          />
        ))}
      </div>
      <Link onClick={() => void host.execute('infoDis', {})}>
        Get an instruction for your agent that fits these
      </Link>
    </Section>
  );
}
