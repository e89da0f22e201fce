import type { Observation } from '../reroll/results';
import type { Analyst, Lens } from './analyst';
import type { Digest } from './figures/digest';
import type { RunEntry } from './figures/summary';
import type { RunRef } from './refs';
import { allPages, PAGE } from './threads/paging';
import { chunksOf } from './threads/slices';
import type { Promised } from './threads/thread';

/** The analyst as a front sees it. */
export type Study = Promised<Analyst>;

/** The analyst of this thread, for a front that has nothing else to do meanwhile. */
export function studyOf(analyst: Analyst): Study {
  const methods = analyst as unknown as Record<
    string | symbol,
    ((...values: unknown[]) => unknown) | undefined
  >;
  return new Proxy({} as Study, {
    get: (_, name) =>
      methods[name] && (async (...values: unknown[]) => await methods[name]?.(...values)),
  });
}

export function entriesOf(study: Study, log: string): Promise<RunEntry[]> {
  return allPages((from) => study.entries(log, from));
}

export async function digestsOf(
  study: Study,
  refs: readonly RunRef[],
  lensOn: (ref: RunRef) => Lens,
): Promise<Digest[]> {
  const digests: Digest[] = [];
  for (const page of chunksOf(refs, PAGE))
    digests.push(...(await study.digests(page.map((ref) => ({ ref, lens: lensOn(ref) })))));
  return digests;
}

export async function observationsOf(
  study: Study,
  logs: readonly string[],
): Promise<Observation[]> {
  return (await Promise.all(logs.map((log) => study.observations(log)))).flat();
}
