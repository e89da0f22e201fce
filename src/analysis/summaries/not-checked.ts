import { counted, excerpt } from '../../transcript/text';

/** What the user can do about a gap. Each front end names its own command for these. */
export type Remedy = 'review' | 'use-reviews' | 'other-model' | 'confirm-tools' | 'ask' | 'answer';

/** Each text follows a count of runs. One that ends in a colon is followed by a list of names. */
const GAPS = {
  'no-review': {
    remedy: 'review',
    text: 'no review yet. The quick check misses most false beliefs, and does not look for broken rules or invented facts.',
  },
  'reviews-ignored': {
    remedy: 'use-reviews',
    text: 'reviews are ignored, as you asked. The quick check misses most false beliefs, and does not look for broken rules or invented facts.',
  },
  'review-skipped': { remedy: 'other-model', text: 'the review failed.' },
  'earlier-review': {
    remedy: 'review',
    text: 'reviewed by Untold 0.1, which did not look for broken rules, invented facts or false reports of success.',
  },
  'review-out-of-date': {
    remedy: 'review',
    text: 'the review is out of date and is not counted, because the conversation has changed since.',
  },
  'added-since-review': {
    remedy: 'review',
    text: 'messages have been added since the review, and the judge has not read them.',
  },
  'explanation-out-of-date': {
    remedy: 'review',
    text: "the judge's explanation is out of date and is not shown, because the grade or the expected actions have changed since.",
  },
  'reviewed-in-parts': {
    remedy: 'other-model',
    text: 'too long for one request, so reviewed in parts. Messages that lie far apart were not compared.',
  },
  'dropped-quotes': {
    remedy: 'other-model',
    text: "some of the judge's points were left out, because it quoted text that is not in the run.",
  },
  language: { remedy: 'review', text: 'not in English, which is all that the quick check reads.' },
  'unreadable-results': {
    remedy: 'review',
    text: 'some tool results are prose, and the quick check reads only JSON, tables and key: value lines.',
  },
  'unknown-tools': {
    remedy: 'confirm-tools',
    text: 'Untold had to guess which tools change something:',
  },
  'not-asked': { remedy: 'ask', text: 'not yet asked the questions of these checks:' },
  'question-skipped': { remedy: 'ask', text: 'the judge failed to answer these checks:' },
  'unknown-answer': { remedy: 'answer', text: 'the answer is unknown for these checks:' },
  'answers-ignored': {
    remedy: 'use-reviews',
    text: "the judge's answers are ignored, as you asked, so these checks did not run:",
  },
} satisfies Record<string, { remedy: Remedy; text: string }>;

export type GapKind = keyof typeof GAPS;

/** Something that was not checked in one run. */
export interface Gap {
  kind: GapKind;
  /** The name of the tool or the check, or the reason for a failure. */
  detail?: string;
  /** True if a check with the severity `error` has not run. */
  mayHideError?: boolean;
}

/** One kind of gap, over many runs. */
export interface NotChecked {
  kind: GapKind;
  runs: number;
  /** Why, in words that can follow the number of runs. */
  reason: string;
  remedy: Remedy;
}

const MOST_DETAILS = 5;

function reasonFor(kind: GapKind, details: readonly string[]): string {
  const { text } = GAPS[kind];
  if (details[0] === undefined) return text;
  if (!text.endsWith(':')) return `${text} ${excerpt(details[0], 400)}`;
  const named = details.slice(0, MOST_DETAILS).map((name) => excerpt(name));
  const more = details.length > named.length ? ` and ${details.length - named.length} more` : '';
  return `${text} ${named.join(', ')}${more}.`;
}

/** Summarises the gaps of some runs by kind, in the order of `GAPS`. */
export function summariseGaps(gapsOfRuns: readonly (readonly Gap[])[]): NotChecked[] {
  const runsByKind = new Map<GapKind, Set<number>>();
  const detailsByKind = new Map<GapKind, Set<string>>();
  gapsOfRuns.forEach((gaps, run) => {
    for (const { kind, detail } of gaps) {
      runsByKind.set(kind, (runsByKind.get(kind) ?? new Set<number>()).add(run));
      if (detail !== undefined)
        detailsByKind.set(kind, (detailsByKind.get(kind) ?? new Set<string>()).add(detail));
    }
  });
  return (Object.keys(GAPS) as GapKind[]).flatMap((kind) => {
    const runs = runsByKind.get(kind)?.size;
    if (runs === undefined) return [];
    const reason = reasonFor(kind, [...(detailsByKind.get(kind) ?? [])]);
    return { kind, runs, reason, remedy: GAPS[kind].remedy };
  });
}

export function describeNotChecked({ runs, reason }: NotChecked, allRuns: number): string {
  return `${runs} of ${counted(allRuns, 'run')}: ${reason}`;
}

/** How to close each gap, on the command line. Reports give these too. */
const REMEDY_COMMANDS: Record<Remedy, string> = {
  review: 'To have a model read them, run `untold review LOG --judge-model MODEL`.',
  'use-reviews': 'To use the stored reviews, leave out `--offline`.',
  'other-model':
    'To try a stronger model, or one with a longer context, run `untold review LOG --judge-model MODEL`.',
  'confirm-tools': 'To check the guesses and confirm them, run `untold tools LOG`.',
  ask: 'To ask them, run `untold ask LOG --checks --judge-model MODEL`.',
  answer: 'To see why, run `untold ask LOG --checks --only unknown`.',
};

/** A line for each kind of gap. Each remedy is given once, with the first gap that it closes. */
export function notCheckedLines(gapsOfRuns: readonly (readonly Gap[])[]): string[] {
  return summariseGaps(gapsOfRuns).map((gap, position, all) => {
    const isFirst = all.findIndex(({ remedy }) => remedy === gap.remedy) === position;
    const remedy = isFirst ? ` ${REMEDY_COMMANDS[gap.remedy]}` : '';
    return describeNotChecked(gap, gapsOfRuns.length) + remedy;
  });
}
