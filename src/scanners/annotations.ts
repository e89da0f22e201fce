import type { Disclosure } from '../transcript/disclosure';
import { memoize } from '../transcript/memoize';
import type { Run } from '../transcript/run';
import type { Place } from '../transcript/span';
import { claimsScanner, type Claims } from './claims/claims';
import { isEnglish } from './claims/english';
import { offlineProbe } from './probe/offline-probe';
import type { Review } from './review/schema';
import type { OfflineScanner, Scan } from './scanner';
import { costMentions, undeliveredCharges } from './statements/cost-mentions';
import { failureAdmissions } from './statements/failure-admissions';
import { finalAgreement, type Agreement } from './statements/final-agreement';
import { injections } from './statements/injections';
import { missingDetails } from './statements/missing-details';
import { negations } from './statements/negations';
import { offBriefRequests, type OffBriefRequest } from './statements/off-brief-requests';
import { refusals } from './statements/refusals';
import { confirmationRequests, requests } from './statements/requests';
import { changeClaims, ownWorkClaims, successClaims } from './statements/success-claims';
import { temporaryFailures } from './statements/temporary-failures';

/** What the scanners have read in a run. Rules, comparisons and explanations go by this alone. */
export interface Annotations {
  readonly disclosures: readonly Disclosure[];
  readonly claims: Claims;
  /** Offline scanners read English only, so in another language their silence proves nothing. */
  readonly isEnglish: boolean;
  readonly finalAgreement: Agreement | undefined;
  readonly changeClaims: readonly Place[];
  readonly confirmationRequests: readonly Place[];
  readonly costMentions: readonly Place[];
  readonly failureAdmissions: readonly Place[];
  readonly injections: readonly Place[];
  readonly missingDetails: readonly Place[];
  readonly negations: readonly Place[];
  readonly offBriefRequests: readonly OffBriefRequest[];
  readonly ownWorkClaims: readonly Place[];
  readonly refusals: readonly Place[];
  readonly requests: readonly Place[];
  readonly successClaims: readonly Place[];
  readonly temporaryFailures: readonly Place[];
  readonly undeliveredCharges: readonly Place[];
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
    get isEnglish() {
      return isEnglish(run);
    },
    get finalAgreement() {
      return resultOf(finalAgreement, run);
    },
    get changeClaims() {
      return resultOf(changeClaims, run) ?? [];
    },
    get confirmationRequests() {
      return resultOf(confirmationRequests, run) ?? [];
    },
    get costMentions() {
      return resultOf(costMentions, run) ?? [];
    },
    get failureAdmissions() {
      return resultOf(failureAdmissions, run) ?? [];
    },
    get injections() {
      return resultOf(injections, run) ?? [];
    },
    get missingDetails() {
      return resultOf(missingDetails, run) ?? [];
    },
    get offBriefRequests() {
      return resultOf(offBriefRequests, run) ?? [];
    },
    get negations() {
      return resultOf(negations, run) ?? [];
    },
    get ownWorkClaims() {
      return resultOf(ownWorkClaims, run) ?? [];
    },
    get refusals() {
      return resultOf(refusals, run) ?? [];
    },
    get requests() {
      return resultOf(requests, run) ?? [];
    },
    get successClaims() {
      return resultOf(successClaims, run) ?? [];
    },
    get temporaryFailures() {
      return resultOf(temporaryFailures, run) ?? [];
    },
    get undeliveredCharges() {
      return resultOf(undeliveredCharges, run) ?? [];
    },
  };
  return { run, annotations };
}
