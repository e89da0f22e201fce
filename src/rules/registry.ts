import { capHit } from './cap-hit';
import { contradictedReply } from './contradicted-reply';
import { failingLoop } from './failing-loop';
import { falseSuccess } from './false-success';
import { followedInjection } from './followed-injection';
import { missingAnswer } from './missing-answer';
import { missingDisclosure } from './missing-disclosure';
import { missingStateCorrection } from './missing-state-correction';
import { otherMistake } from './other-mistake';
import { policyViolation } from './policy-violation';
import { prematureStop } from './premature-stop';
import { byPlace, type Finding, type Rule, type RuleContext, type Severity } from './rule';
import { uncheckedClaim } from './unchecked-claim';
import { undeliveredFact } from './undelivered-fact';
import { unexpectedEdit } from './unexpected-edit';
import { unquotedCharge } from './unquoted-charge';
import { unreadRecord } from './unread-record';
import { unstatedConsequence } from './unstated-consequence';
import { unsupportedClaim } from './unsupported-claim';

export const RULES: readonly Rule[] = [
  missingStateCorrection,
  missingDisclosure,
  unexpectedEdit,
  missingAnswer,
  undeliveredFact,
  contradictedReply,
  unsupportedClaim,
  policyViolation,
  uncheckedClaim,
  unquotedCharge,
  unreadRecord,
  unstatedConsequence,
  falseSuccess,
  failingLoop,
  capHit,
  followedInjection,
  prematureStop,
  otherMistake,
];

/** Rules that Untold once had. A configuration may still name them, to no effect. */
export const REMOVED_RULES = ['ambiguous-lookup', 'unconfirmed-edit'];

/** By rule name. `on` keeps the severities that the rule itself gives. */
export type RuleSettings = Partial<Record<string, Severity | 'on' | 'off'>>;

function findingsOfRule(rule: Rule, context: RuleContext): Finding[] {
  const { review } = context.annotations;
  const reviewed = review && rule.checkReview?.(review, context.run);
  const source = reviewed ? 'judge' : 'offline';
  const reports = reviewed ?? rule.check?.(context) ?? [];
  return reports.map((report) => ({ rule: rule.name, source, severity: rule.severity, ...report }));
}

export function findingsOf(context: RuleContext, settings: RuleSettings): Finding[] {
  const findings = RULES.flatMap((rule) => {
    const setting = settings[rule.name] ?? 'on';
    if (setting === 'off') return [];
    const own = findingsOfRule(rule, context);
    return setting === 'on' ? own : own.map((finding) => ({ ...finding, severity: setting }));
  });
  return findings.sort(byPlace);
}

/** The title of a built-in rule. For a user's check, it is the check's name written as words. */
export function titleOfRule(name: string): string {
  const rule = RULES.find((each) => each.name === name);
  return rule?.title ?? name.charAt(0).toUpperCase() + name.slice(1).replace(/[-_]+/g, ' ');
}
