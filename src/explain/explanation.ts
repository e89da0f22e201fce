import type { Shortfall } from '../compare/shortfall';
import type { Finding } from '../rules/rule';
import type { Advice, Fix } from '../scanners/review/schema';
import type { Fault } from '../transcript/causes';
import { editsSibling } from '../transcript/records';
import type { Run } from '../transcript/run';
import type { Source } from '../transcript/source';

export const MOST_LEADS = 3;

/** A message worth looking at, and why. */
export interface Lead {
  index: number;
  reason: string;
}

export interface Diagnosis {
  /** The same words for every run that failed in this way. */
  cause: string;
  headline: string;
  fault: Fault;
  /** What to change so that it does not happen again. Only a review suggests one. */
  fix?: Fix | undefined;
}

export interface Explanation extends Diagnosis {
  /** Where the run went wrong, best first. */
  suspects: Lead[];
  /** Where saying more could mend it, best first. */
  injectAt: Lead[];
  /** What the user should have been told, and where. Only a review says. */
  shouldHaveSaid?: Advice[] | undefined;
  source: Source;
  /** The judge whose explanation this is. */
  judge?: string | undefined;
}

/** All that an explanation goes on. */
export interface Case {
  run: Run;
  golden: Run | undefined;
  findings: readonly Finding[];
  shortfalls: readonly Shortfall[];
}

export function findingOf({ findings }: Case, ...rules: string[]): Finding | undefined {
  return findings.find(({ rule }) => rules.includes(rule));
}

/** The user's uncorrected false claim, unless what went wrong is about another record. */
export function harmfulClaim(evidence: Case): Finding | undefined {
  const { run, shortfalls } = evidence;
  const finding = findingOf(evidence, 'missing-state-correction', 'unchecked-claim');
  if (finding?.severity !== 'error') return undefined;
  const lookup = run.messages[finding.evidence[0]?.index ?? -1]?.answers;
  const edit = shortfalls[0]?.actual;
  return lookup && edit && editsSibling(run, edit, lookup) ? undefined : finding;
}

export function leadAt(place: { index: number } | number | undefined, reason: string): Lead[] {
  if (place === undefined) return [];
  return [{ index: typeof place === 'number' ? place : place.index, reason }];
}

export function bestLeads(leads: readonly Lead[]): Lead[] {
  return leads
    .filter((lead, position) => leads.findIndex(({ index }) => index === lead.index) === position)
    .slice(0, MOST_LEADS);
}
