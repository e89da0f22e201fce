import type { Advice, Fix, Lead } from '../scanners/review/schema';
import type { Fault } from '../transcript/causes';
import type { Source } from '../transcript/source';

const MOST_LEADS = 3;

/** What went wrong in a run, without the places. */
export interface Diagnosis {
  /** The name of the cause, which is the same for every run that failed in this way. */
  cause: string;
  /** What happened in this run, in one line with no full stop. */
  headline: string;
  fault: Fault;
  /** What to change so that it does not happen again. Only a review suggests one. */
  fix?: Fix | undefined;
}

export interface Explanation extends Diagnosis {
  /** Where the run went wrong, most likely first. Empty if no place was found. */
  suspects: Lead[];
  /** The replies at which saying more could fix the run, best first. */
  injectAt: Lead[];
  /** What the user should have been told, and where. Only a review gives this. */
  shouldHaveSaid?: Advice[] | undefined;
  source: Source;
  /** The judge whose explanation this is. */
  judge?: string | undefined;
  /** What was found before the user corrected the cause or the fault, if they have. */
  beforeCorrection?: Diagnosis | undefined;
}

/** A list with one lead at the place, or an empty list if the place is undefined. */
export function leadAt(place: { index: number } | undefined, reason: string): Lead[] {
  return place ? [{ index: place.index, reason }] : [];
}

/** The first few leads, with only the first reason for each message. */
export function bestLeads(leads: readonly Lead[]): Lead[] {
  const byIndex = new Map<number, Lead>();
  for (const lead of leads) if (!byIndex.has(lead.index)) byIndex.set(lead.index, lead);
  return [...byIndex.values()].slice(0, MOST_LEADS);
}
