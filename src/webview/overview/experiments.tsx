import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { describeExperiment, describeVariant, headlineOfExperiment } from '../../api/display';
import type { ExperimentResult } from '../../reroll/experiment-results';
import { Link, Notice } from '../controls';
import { useLoaded } from '../hooks';
import { host } from '../host';
import { NavigationContext } from '../navigation';
import { Section } from './bars';

function Experiment({ experiment }: { experiment: ExperimentResult }): JSX.Element {
  const { nameOfLog } = useContext(NavigationContext);
  const { log, variants } = experiment;
  const rows = variants.map((result) => ({ result, cells: describeVariant(result) }));
  const headline = headlineOfExperiment(experiment);
  return (
    <div>
      {headline !== undefined && <h3>{headline}</h3>}
      <table class="figures">
        <caption>
          {[nameOfLog(log), describeExperiment(experiment)].filter(Boolean).join(': ')}
        </caption>
        <thead>
          <tr>
            {['Variant', ...Object.keys(rows[0]?.cells ?? {})].map((title) => (
              <th>{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ result, cells }) => (
            <tr>
              <th>
                <Link onClick={() => void host.openVariants(log, [result])}>{result.variant}</Link>
              </th>
              {Object.values(cells).map((cell) => (
                <td>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {variants.length > 1 && (
        <Link onClick={() => void host.openVariants(log, variants)}>Open them side by side</Link>
      )}
    </div>
  );
}

export function Experiments(): JSX.Element | null {
  const { revisions } = useContext(NavigationContext);
  const revision = revisions.log + revisions.rollouts;
  const { value = [], error } = useLoaded(() => host.experiments(), '', revision);
  if (value.length === 0 && error === undefined) return null;
  return (
    <Section
      title="Experiments"
      note="The log's tasks were run again from the start, with variants of the agent's prompt. Choose a variant to read its trials."
      isWide
    >
      {error !== undefined && <Notice>{error}</Notice>}
      {value.map((experiment) => (
        <Experiment experiment={experiment} />
      ))}
    </Section>
  );
}
