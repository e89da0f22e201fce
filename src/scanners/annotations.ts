import type { Disclosure } from '../transcript/disclosure';
import { memoize } from '../transcript/memoize';
import type { Run } from '../transcript/run';
import type { Place } from '../transcript/span';
import { claimsScanner, type Claims } from './claims/claims';
import { offlineProbe } from './probe/offline-probe';
import type { Review } from './review/schema';
import type { OfflineScanner, Scan } from './scanner';
import { costMentions } from './statements/cost-mentions';
import { negations } from './statements/negations';
import { refusals } from './statements/refusals';
import { requests } from './statements/requests';

/** What the scanners have read in a run. Rules, comparisons and explanations go by this alone. */
export interface Annotations {
  readonly disclosures: readonly Disclosure[];
  readonly claims: Claims;
  readonly costMentions: readonly Place[];
  readonly negations: readonly Place[];
  readonly refusals: readonly Place[];
  readonly requests: readonly Place[];
  /** Undefined until a judge has reviewed the run. */
  readonly review: Review | undefined;
}

export interface AnnotatedRun {
  run: Run;
  annotations: Annotations;
}

const NO_CLAIMS: Claims = { beliefs: [], misstatements: [], unreadResults: [] };

const scansOf = memoize<Run, Map<string, Scan<unknown>>>(() => new Map());

/** Runs an offline scanner, once for each run. */
export function scanOffline<Result>(scanner: OfflineScanner<Result>, run: Run): Scan<Result> {
  const scans = scansOf(run);
  const scan = (scans.get(scanner.id) as Scan<Result> | undefined) ?? scanner.scan(run);
  scans.set(scanner.id, scan);
  return scan;
}

function resultOf<Result>(scanner: OfflineScanner<Result>, run: Run): Result | undefined {
  const scan = scanOffline(scanner, run);
  return 'result' in scan ? scan.result : undefined;
}

export function offlineDisclosures(run: Run): Disclosure[] {
  return resultOf(offlineProbe, run)?.disclosures ?? [];
}

/** Each scanner runs only when its result is first read, since most runs need few of them. */
export function annotate(
  run: Run,
  review?: Review,
  disclosures = (): readonly Disclosure[] => offlineDisclosures(run),
): AnnotatedRun {
  const annotations: Annotations = {
    review,
    get disclosures() {
      return disclosures();
    },
    get claims() {
      return resultOf(claimsScanner, run) ?? NO_CLAIMS;
    },
    get costMentions() {
      return resultOf(costMentions, run) ?? [];
    },
    get negations() {
      return resultOf(negations, run) ?? [];
    },
    get refusals() {
      return resultOf(refusals, run) ?? [];
    },
    get requests() {
      return resultOf(requests, run) ?? [];
    },
  };
  return { run, annotations };
}
