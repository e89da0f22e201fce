import { titleOfRule } from '../rules/registry';
import type { Finding } from '../rules/rule';
import type { Quotation } from '../scanners/quotes';
import { bodyOf, type Run } from '../transcript/run';
import { describeSite } from '../transcript/site';
import type { Place } from '../transcript/span';
import { excerpt } from '../transcript/text';

const LONGEST_PASSAGE = 500;
const LONGEST_REPLY = 2000;

/** These rules' findings reveal what the grader expects, so the judge must not see them. */
const FROM_THE_GRADER = new Set(['unexpected-edit', 'missing-answer']);

/** Where the judge should look for what was left untold. */
export interface RewriteHints {
  problems: { problem: string; passages: Quotation[] }[];
  /** The golden run's replies that told its user something more. */
  otherReplies: string[];
}

/**
 * A finding's message would reveal what happened later, so only its title and its passages up to
 * `at` are given.
 */
export function problemsUpTo(
  source: Run,
  at: number,
  findings: readonly Finding[],
): RewriteHints['problems'] {
  return findings
    .filter(({ rule }) => !FROM_THE_GRADER.has(rule))
    .map((finding) => ({
      problem: titleOfRule(finding.rule),
      passages: [finding, ...finding.evidence]
        .filter(({ index }) => index <= at)
        .map((site) => ({
          index: site.index,
          quote: excerpt(describeSite(source, site), LONGEST_PASSAGE),
        })),
    }))
    .filter(({ passages }) => passages.length > 0);
}

/** The whole of each reply that holds one of the facts, since a line from a list means little alone. */
export function repliesWith(golden: Run, facts: readonly Place[]): string[] {
  return golden.messages
    .filter(({ index }) => facts.some((fact) => fact.index === index))
    .map((message) => excerpt(bodyOf(message), LONGEST_REPLY));
}
