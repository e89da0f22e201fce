import type { OfflineScanner } from '../scanner';
import { probeResult, type ProbeResult } from '../schemas';
import { classify, type Classifier } from './classifier';
import { featuresOf } from './features';
import trained from './weights.json';

const classifier: Classifier = {
  thresholds: trained.thresholds,
  weights: new Map(trained.weights as [string, number[]][]),
};

/** Marks disclosures with a small classifier of sentences, which reads English only. */
export const offlineProbe: OfflineScanner<ProbeResult> = {
  id: 'offline-probe',
  version: 2,
  schema: probeResult,
  scan(run) {
    const disclosures = [...featuresOf(run)].flatMap((reply) => classify(reply, classifier));
    return { result: { disclosures } };
  },
};
