import type { Explanation } from '../explain/explanation';
import type { Finding } from '../rules/rule';
import type { UserLabel } from '../store/user-labels';
import type { Fault } from '../transcript/causes';
import type { Disclosure, Labels } from '../transcript/disclosure';
import { groupBy } from '../transcript/group-by';
import { textAt, type Run } from '../transcript/run';
import { overlaps, placeOf } from '../transcript/span';

const FAULT_HEADLINES: Record<Fault, string> = {
  agent: 'The agent could have avoided this failure',
  'user-simulator': 'The simulated user caused this failure',
  task: 'The task or its grade is wrong',
  harness: 'A tool, a limit or the program around the agent caused this failure',
  unknown: 'It is not clear whose fault this failure is',
};

export type Verdict = 'accepted' | 'rejected';
type FindingLabel = Extract<UserLabel, { kind: 'finding' }>;

export interface JudgedFinding extends Finding {
  /** Tells apart the findings of one rule at one place. */
  ordinal: number;
  verdict: Verdict | undefined;
}

/** The same label with a null answer, which undoes it. */
export function retraction(label: UserLabel): UserLabel {
  return 'verdict' in label ? { ...label, verdict: null } : { ...label, value: null };
}

/**
 * A key that is equal for labels about the same thing, so that a later label replaces an earlier
 * one.
 */
export function subjectOf(label: UserLabel): string {
  if (label.kind === 'finding')
    return [label.rule, label.index, label.start, label.call, label.ordinal].join(' ');
  if (label.kind === 'disclosure')
    return [label.category, label.index, label.start, label.end].join(' ');
  return label.kind === 'answer' ? `answer ${label.question}` : label.kind;
}

export function labelOnFinding(
  finding: Omit<JudgedFinding, 'verdict'>,
  verdict: Verdict | null,
): FindingLabel {
  const { rule, call, ordinal } = finding;
  return { kind: 'finding', ...placeOf(finding), rule, call, ordinal, verdict };
}

/** The quick check and a judge quote different words for one finding, so an overlap is enough. */
function isAbout(label: FindingLabel, finding: Omit<JudgedFinding, 'verdict'>): boolean {
  const isAtPlace = label.start === finding.start || overlaps(label, finding);
  return isAtPlace && label.call === finding.call && label.ordinal === finding.ordinal;
}

export function withVerdicts(
  findings: readonly Finding[],
  labels: readonly UserLabel[],
): JudgedFinding[] {
  const given = groupBy(
    labels.filter((label) => label.kind === 'finding'),
    ({ rule, index }) => `${rule} ${index}`,
  );
  const seen = new Map<string, number>();
  return findings.map((finding) => {
    const place = subjectOf(labelOnFinding({ ...finding, ordinal: 0 }, null));
    const numbered = { ...finding, ordinal: seen.get(place) ?? 0 };
    seen.set(place, numbered.ordinal + 1);
    const own = given
      .get(`${finding.rule} ${finding.index}`)
      ?.filter((label) => isAbout(label, numbered));
    // A label with the same start is preferred to one that only overlaps, so that a dismissal can
    // be undone.
    const label = own?.find(({ start }) => start === finding.start) ?? own?.[0];
    return { ...numbered, verdict: label?.verdict ?? undefined };
  });
}

/** A probe's labels, overruled by the user's wherever the two overlap in the same category. */
export function withUserMarks(run: Run, probed: Labels, labels: readonly UserLabel[]): Labels {
  const own = labels.flatMap((label) =>
    label.kind === 'disclosure' && label.verdict ? label : [],
  );
  if (own.length === 0) return probed;
  const isOverruled = (each: Disclosure): boolean =>
    own.some(
      (label) =>
        label.category === each.category && label.index === each.index && overlaps(label, each),
    );
  const accepted = own
    .filter(({ verdict }) => verdict === 'accepted')
    .map((label) => ({
      ...placeOf(label),
      category: label.category,
      quote: textAt(run, label),
      isUsers: true,
    }));
  const disclosures = [...probed.disclosures.filter((each) => !isOverruled(each)), ...accepted];
  return {
    ...probed,
    disclosures: disclosures.sort((a, b) => a.index - b.index || a.start - b.start),
  };
}

export function withUserDiagnosis(
  explanation: Explanation,
  labels: readonly UserLabel[],
): Explanation {
  let { cause, fault } = explanation;
  for (const label of labels) {
    if (label.kind === 'cause') cause = label.value ?? cause;
    if (label.kind === 'fault') fault = label.value ?? fault;
  }
  if (cause === explanation.cause && fault === explanation.fault) return explanation;
  const { headline, fix } = explanation;
  const beforeCorrection = { cause: explanation.cause, fault: explanation.fault, headline, fix };
  const corrected = { ...explanation, cause, fault, beforeCorrection };
  // The headline and the fix support the original diagnosis, so they are replaced if the user
  // disagrees with it.
  if (cause !== explanation.cause) return { ...corrected, headline: cause, fix: undefined };
  if (explanation.fault === 'unknown') return corrected;
  return { ...corrected, headline: FAULT_HEADLINES[fault], fix: undefined };
}

export function isFact({ kind }: UserLabel): boolean {
  return kind === 'task' || kind === 'brief' || kind === 'outcome';
}

/** The fields of a run that the user's labels override. */
export function changesFrom(
  facts: readonly UserLabel[],
): Partial<
  Pick<Run, 'task' | 'isTaskNamedByUser' | 'brief' | 'userBrief' | 'outcome' | 'isOutcomeSetByUser'>
> {
  const changes: ReturnType<typeof changesFrom> = {};
  for (const fact of facts) {
    if (fact.kind === 'brief' && fact.value)
      Object.assign(changes, { brief: fact.value, userBrief: { key: fact.key } });
    if (fact.kind === 'outcome' && fact.value)
      Object.assign(changes, { outcome: fact.value, isOutcomeSetByUser: true });
    if (fact.kind === 'task' && fact.value)
      Object.assign(changes, { task: fact.value, isTaskNamedByUser: true });
  }
  return changes;
}
