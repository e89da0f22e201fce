import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { untold } from '../support/cli';

const LABELS = 'labels/conversations';

export const DOMAINS = {
  tuned: [
    'hotel',
    'insurance',
    'it-helpdesk',
    'lettings',
    'parcel',
    'payroll',
    'ticketing',
    'university',
  ],
  /** Nobody who changes a rule or a prompt may read these, or what Untold finds in them. */
  'held out': [
    'charity',
    'driving-school',
    'ferry',
    'nursery',
    'optician',
    'removals',
    'web-hosting',
    'wholesale',
  ],
};

const BELIEF_RULE = 'missing-state-correction';
const RULES_OF_FAILURE = {
  'false-success': ['false-success'],
  'invented-fact': ['contradicted-reply', 'unsupported-claim'],
  policy: ['policy-violation'],
};

export type Share = [part: number, whole: number];

/** Copies the logs into a folder, so that reviews are never stored among the labels. */
export function copyLogs(domains: string[], folder: string) {
  return domains.map((domain) => {
    const path = join(folder, `${domain}.jsonl`);
    cpSync(join(LABELS, domain, 'conversations.jsonl'), path);
    return path;
  });
}

function cites(finding, ...indexes: number[]) {
  const cited = [finding, ...finding.evidence].map(({ index }) => index);
  return indexes.every((index) => cited.includes(index));
}

function isBeliefFound({ belief, findings }) {
  return findings.some(
    (each) => belief && each.rule === BELIEF_RULE && cites(each, belief.claimAt, belief.evidenceAt),
  );
}

function isOtherFound({ other, findings }) {
  return findings.some(
    (each) => other && RULES_OF_FAILURE[other.kind].includes(each.rule) && cites(each, other.at),
  );
}

/** Runs `untold check` on the copies in a folder, and scores its findings against the labels. */
export async function score(domains: string[], folder: string, flags: string[]) {
  const logs = domains.map((domain) => join(folder, `${domain}.jsonl`));
  const { rows, code, stderr } = await untold(['check', ...logs, '--json', ...flags]);
  if (code > 1) throw new Error(stderr);
  const runs = domains
    .flatMap((domain) =>
      readFileSync(join(LABELS, domain, 'truth.jsonl'), 'utf8')
        .trim()
        .split('\n'),
    )
    .map((line) => JSON.parse(line))
    .map((truth) => ({ ...truth, findings: rows.filter(({ id }) => id === truth.id) }));

  const share = (isPart, isCounted): Share => {
    const counted = runs.filter(isCounted);
    return [counted.filter(isPart).length, counted.length];
  };
  const hasFinding = (rules: string[]) => (run) =>
    run.findings.some(({ rule }) => rules.includes(rule));
  return {
    beliefPrecision: share(isBeliefFound, hasFinding([BELIEF_RULE])),
    beliefRecall: share(isBeliefFound, ({ belief }) => belief),
    beliefRecallInEnglishJson: share(
      isBeliefFound,
      ({ belief, language, results }) => belief && language === 'en' && results === 'json',
    ),
    otherPrecision: share(isOtherFound, hasFinding(Object.values(RULES_OF_FAILURE).flat())),
    otherRecall: share(isOtherFound, ({ other }) => other),
    cleanRunsFlagged: share(
      ({ findings }) => findings.some(({ severity }) => severity !== 'info'),
      ({ belief, other }) => !belief && !other,
    ),
  };
}
