import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import type { JudgedFinding } from '../../analysis/user-labels';
import { labelOnFinding } from '../../api/display';
import type { RunAnalysis } from '../../api/queries/views';
import type { Evidence } from '../../rules/rule';
import type { RunAddress } from '../../transcript/refs';
import type { Run } from '../../transcript/run';
import { describeSite } from '../../transcript/site';
import { describeFindingSource } from '../../transcript/source';
import { TERMS } from '../../transcript/terms';
import { excerpt } from '../../transcript/text';
import { Button, SeverityIcon } from '../controls';
import { host } from '../host';
import { NavigationContext } from '../navigation';

interface QuoteProps {
  site: Evidence;
  quote: string;
  isData?: boolean;
  address: RunAddress;
}

function Quote({ site, quote, isData, address }: QuoteProps): JSX.Element {
  const { go } = useContext(NavigationContext);
  const text = excerpt(quote.slice(0, 1000), 220);
  return (
    <button class="quote" onClick={() => go({ ...address, index: site.index })}>
      <span class="caption">
        {site.note} · message {site.index}
      </span>
      <span class={isData ? 'data' : undefined}>{isData ? text : text.replaceAll('**', '')}</span>
    </button>
  );
}

interface FindingCardProps {
  finding: JudgedFinding;
  run: Run;
  address: RunAddress;
  analysis: RunAnalysis;
  hasCursor: boolean;
}

export function FindingCard({
  finding,
  run,
  address,
  analysis,
  hasCursor,
}: FindingCardProps): JSX.Element {
  const { golden } = analysis;
  const goldenQuotes = analysis.goldenQuotes[analysis.findings.indexOf(finding)];
  const { rule, severity, message, evidence, goldenEvidence = [], rerollAt } = finding;
  const isClaim = run.messages[finding.index]?.role === 'user';
  const sites = isClaim ? [{ ...finding, note: 'The user says' }, ...evidence] : evidence;
  return (
    <section
      class={`finding ${severity}${hasCursor ? ' cursor' : ''}`}
      aria-label={`${severity}: ${rule}`}
    >
      <header>
        <SeverityIcon severity={severity} />
        <div class="title">
          <strong>{analysis.ruleTitles[rule]}</strong>
          <div class="caption">
            {describeFindingSource(finding, analysis.reviewedBy)} · {rule}
          </div>
        </div>
        {finding.verdict === 'accepted' && <span class="tag">✓ accepted</span>}
        {rerollAt !== undefined && address.rollout === undefined && (
          <Button
            icon="beaker"
            title="Would telling the user have fixed this, and does the agent still do it? Shows the cost first."
            onClick={() => void host.execute('testFix', { ...address, index: rerollAt })}
          >
            Test a fix
          </Button>
        )}
        {rerollAt !== undefined && address.rollout === undefined && (
          <Button
            icon="debug-rerun"
            title={TERMS.reroll}
            onClick={() => void host.execute('reroll', { ...address, index: rerollAt })}
          >
            Reroll at message {rerollAt}
          </Button>
        )}
        {address.rollout === undefined && (
          <Button
            icon="save"
            title={TERMS.test}
            onClick={() =>
              void host.execute('saveTest', {
                ...address,
                finding: { rule, index: finding.index, start: finding.start },
              })
            }
          >
            Save as test
          </Button>
        )}
        {address.rollout === undefined && (
          <Button
            title="Hide this finding from now on"
            onClick={() => void host.label(address, labelOnFinding(finding, 'rejected'))}
          >
            Dismiss
          </Button>
        )}
      </header>
      <p>{message}</p>
      <div class="quotes">
        {golden &&
          goldenEvidence.map((site, position) => (
            <Quote
              site={{ ...site, note: `In the passing run: ${site.note.toLowerCase()}` }}
              quote={goldenQuotes?.[position] ?? ''}
              address={golden.ref}
            />
          ))}
        {sites.map((site) => (
          <Quote
            site={site}
            quote={describeSite(run, site)}
            isData={site.call !== undefined || run.messages[site.index]?.role === 'tool'}
            address={address}
          />
        ))}
      </div>
    </section>
  );
}
