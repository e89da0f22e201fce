import type { Disclosure } from '../transcript/disclosure';
import { memoize } from '../transcript/memoize';
import type { Run } from '../transcript/run';
import type { Place } from '../transcript/span';
import { claimsScanner } from './claims/claims';
import type { Claims } from './claims/schema';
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

/**
 * What the scanners found in a run. Rules, comparisons and explanations use this, and never run a
 * scanner.
 */
export interface Annotations {
  readonly disclosures: readonly Disclosure[];
  readonly claims: Claims;
  /** Offline scanners read only English, so in another language an empty result proves nothing. */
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
class LazyAnnotations implements Annotations {
  constructor(
    private readonly run: Run,
    readonly review: Review | undefined,
    private readonly findDisclosures: () => readonly Disclosure[],
  ) {}

  get disclosures(): Annotations['disclosures'] {
    return this.findDisclosures();
  }

  get claims(): Annotations['claims'] {
    return resultOf(claimsScanner, this.run) ?? NO_CLAIMS;
  }

  get isEnglish(): Annotations['isEnglish'] {
    return isEnglish(this.run);
  }

  get finalAgreement(): Annotations['finalAgreement'] {
    return resultOf(finalAgreement, this.run);
  }

  get changeClaims(): Annotations['changeClaims'] {
    return resultOf(changeClaims, this.run) ?? [];
  }

  get confirmationRequests(): Annotations['confirmationRequests'] {
    return resultOf(confirmationRequests, this.run) ?? [];
  }

  get costMentions(): Annotations['costMentions'] {
    return resultOf(costMentions, this.run) ?? [];
  }

  get failureAdmissions(): Annotations['failureAdmissions'] {
    return resultOf(failureAdmissions, this.run) ?? [];
  }

  get injections(): Annotations['injections'] {
    return resultOf(injections, this.run) ?? [];
  }

  get missingDetails(): Annotations['missingDetails'] {
    return resultOf(missingDetails, this.run) ?? [];
  }

  get offBriefRequests(): Annotations['offBriefRequests'] {
    return resultOf(offBriefRequests, this.run) ?? [];
  }

  get negations(): Annotations['negations'] {
    return resultOf(negations, this.run) ?? [];
  }

  get ownWorkClaims(): Annotations['ownWorkClaims'] {
    return resultOf(ownWorkClaims, this.run) ?? [];
  }

  get refusals(): Annotations['refusals'] {
    return resultOf(refusals, this.run) ?? [];
  }

  get requests(): Annotations['requests'] {
    return resultOf(requests, this.run) ?? [];
  }

  get successClaims(): Annotations['successClaims'] {
    return resultOf(successClaims, this.run) ?? [];
  }

  get temporaryFailures(): Annotations['temporaryFailures'] {
    return resultOf(temporaryFailures, this.run) ?? [];
  }

  get undeliveredCharges(): Annotations['undeliveredCharges'] {
    return resultOf(undeliveredCharges, this.run) ?? [];
  }
}

export function annotate(
  run: Run,
  review?: Review,
  disclosures = (): readonly Disclosure[] => offlineDisclosures(run),
): AnnotatedRun {
  return { run, annotations: new LazyAnnotations(run, review, disclosures) };
}
