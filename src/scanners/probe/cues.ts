import { plainly } from '../../transcript/words';

/** Patterns for general kinds of wording, which work in domains that the classifier was not trained on. */
const CUES = {
  asks: /\?[^\w?]*$/,
  requests:
    /\b(?:please|could you|can you|kindly) (?:\w+ )?(?:provide|confirm|tell|share|give|let me|specify|check|try|reply)\b|\bi(?:'ll| will)? need\b/,
  courtesy:
    /\b(?:thank|sorry|apolog|welcome|glad|happy to|understand|feel free|anything else|great day)/,
  done: /\b(?:has|have) (?:now |already )?been \w+ed\b|\bsuccessfully\b|\bi(?:'ve| have) (?:now )?(?:cancel|updat|process|modif|book|add|chang|submit|issu)/,
  forbids:
    /\b(?:cannot|can't|unable to|not (?:able|allowed|permitted|possible|eligible)|isn't (?:possible|allowed|eligible)|ineligible|non-?refundable|does(?:n't| not) (?:allow|qualify|permit|meet))\b/,
  limits:
    /\b(?:can only|only (?:be|if|for|one|once|available)|must|required?s?|at most|up to \d|maximum|limited to|eligib\w+|polic(?:y|ies)|allow\w*|entitled|qualif\w+)\b/,
  offers:
    /\b(?:options?|alternative\w*|instead|choose|choices?|either|prefer|available|you (?:can|could|may)|i can (?:also|offer|transfer|cancel)|would you like (?:me )?to)\b/,
  alternates: /\bor\b/,
  hands_off: /\b(?:transfer\w*|human|escalate|specialist|supervisor)\b/,
  future: /\b(?:will|would|won't)\b|'ll\b/,
  money: /[$€£] ?\d/,
  costs:
    /\b(?:refund\w*|charg\w+|differen\w+|total|fees?|costs?|credited|deducted|business days|forfeit\w*|owe|sav(?:e|ings?))\b/,
  found:
    /\b(?:i (?:see|found|checked|can see|located|reviewed)|i've (?:checked|found|located|reviewed)|it (?:appears|seems|looks like)|our records|shows?|according to|here (?:are|is)|here's|currently|on file)\b/,
  absent:
    /\b(?:(?:could(?:n't| not)|can't|cannot|unable to|wasn't able to|did(?:n't| not)|don't|do not) (?:find|locate|see|verify)|not found|no (?:record|match|account|such)|does(?:n't| not) (?:match|exist|include|contain|appear|show|have))\b/,
  runs_out:
    /\b(?:no longer|not|n't)(?: currently)? (?:available|in stock)|\bunavailable|\bout of stock|\bno exact match/,
  contrasts:
    /\b(?:however|actually|but|although|already|rather than|not yet|mix-up|discrepancy|mistake|misunderstanding|in fact|unfortunately)\b|[,(] ?not\b/,
  negates: /\b(?:no|not|none|never)\b|n't\b/,
  echoes: /\byou (?:mentioned|said|stated|described|referred|provided)\b/,
  conditional: /\b(?:if|once|after|unless)\b/,
  confirms: /\b(?:confirm|proceed|go ahead)\b/,
  introduces: /:[^\w:]*$/,
} satisfies Record<string, RegExp>;

export type Cue = keyof typeof CUES;

const PATTERNS = Object.entries(CUES).map(([cue, pattern]) => ({ cue: cue as Cue, pattern }));

/** These cues match the end of a text, so a whole reply has one only if its last sentence does. */
export const CLOSING_CUES: readonly Cue[] = ['asks', 'introduces'];

export function hasCue(text: string, cue: Cue): boolean {
  return CUES[cue].test(plainly(text));
}

export function cuesIn(text: string): Cue[] {
  const plain = plainly(text);
  return PATTERNS.filter(({ pattern }) => pattern.test(plain)).map(({ cue }) => cue);
}
