import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import type { RunSummary } from '../../analysis/summaries/run-summary';
import { missingCounts, replyStatsOf } from '../../api/display';
import { CATEGORIES, CATEGORY_TEXT, type Category } from '../../transcript/disclosure';
import { counted, percent } from '../../transcript/text';
import { Link } from '../controls';
import { host } from '../host';
import { NavigationContext } from '../navigation';
import { Bar, Section } from './bars';

function CategoryName({ category }: { category: Category }): JSX.Element {
  const { title, meaning } = CATEGORY_TEXT[category];
  return (
    <span class="term" title={meaning}>
      {title}
    </span>
  );
}

export function DisclosureRates({ summaries }: { summaries: RunSummary[] }): JSX.Element | null {
  const { browse } = useContext(NavigationContext);
  const sides = (['passed', 'failed', 'ungraded'] as const)
    .map((outcome) => ({
      outcome,
      ...replyStatsOf(summaries.filter((summary) => summary.outcome === outcome)),
    }))
    .filter(({ replies }) => replies > 0);
  if (summaries.every(({ disclosing }) => Object.keys(disclosing).length === 0)) return null;
  const totals = sides.map(
    ({ outcome, replies }) => `${counted(replies, 'reply', 'replies')} in ${outcome} runs`,
  );
  const most = Math.max(
    0.01,
    ...sides.flatMap(({ disclosing, replies }) =>
      Object.values(disclosing).map((count) => count / replies),
    ),
  );
  return (
    <Section
      title="What replies told the user"
      note={`The share of replies with each kind of information, out of ${totals.join(' and ')}.`}
    >
      <div class="bars">
        {CATEGORIES.flatMap((category) =>
          sides.map(({ outcome, replies, disclosing }, position) => (
            <Bar
              label={
                <span class="split">
                  {position === 0 && <CategoryName category={category} />}
                  <span class="muted">{sides.length > 1 && outcome}</span>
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

export function MissingCategories({ summaries }: { summaries: RunSummary[] }): JSX.Element | null {
  const { browse } = useContext(NavigationContext);
  const counts = missingCounts(summaries).filter(([, count]) => count > 0);
  if (counts.length === 0) return null;
  return (
    <Section
      title="What was left untold"
      note="The number of runs in which the user should have been told each kind of thing."
    >
      <div class="bars">
        {counts.map(([category, count]) => (
          <Bar
            label={<CategoryName category={category} />}
            share={count / Math.max(1, counts[0]?.[1] ?? 1)}
            figure={String(count)}
            tone={category}
            onClick={() => browse({ facet: 'Lacks', value: category })}
          />
        ))}
      </div>
      <Link onClick={() => void host.execute('infoDis', {})}>
        Get text for your agent's prompt that asks for these
      </Link>
    </Section>
  );
}
