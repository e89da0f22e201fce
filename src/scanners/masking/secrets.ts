import { matchesOf } from '../../transcript/text';
import { spanOf, type Candidate } from './candidate';

/** How the keys of widely used services begin. */
const KEY_PREFIX = String.raw`sk-|[sr]k_(?:live|test)_|whsec_|gh[oprsu]_|github_pat_|glpat-|xox[abeprs]-|AIza|ya29\.|hf_|npm_|pypi-|SG\.`;
const PASSWORD = String.raw`pass(?:word|code|phrase|wort)|kennwort|contraseña|mot de passe|senha|wachtwoord|api key|(?:access|api|auth) token|secret key`;
const CODE = String.raw`pin(?: code| number)?|cv[vc]2?|otp|passcode|(?:security|verification|one-time|authentication|recovery|2fa|mfa) code`;
const IS = String.raw`(?: (?:is|was|to|es|est|ist|lautet|é)(?: now)?)?[\s:=*"'“‘«\x60]{1,6}`;

/** The secret is a pattern's last group, or else all that it matches. */
const SECRETS = [
  new RegExp(String.raw`(?<![\w-])(?:${KEY_PREFIX})(?=[\w.-]{0,40}[\dA-Z])[\w.-]{15,400}\w`, 'g'),
  /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/g,
  /(?<![\w-])eyJ[\w-]{8,8000}\.[\w-]{8,8000}\.[\w-]{0,2000}/g,
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:[^-]|-(?!----)){1,16000}(?:-----END [A-Z ]{0,20}PRIVATE KEY-----)?/g,
  /\b(?:Bearer|Authorization\W{1,5}Basic) ((?=[\w.~+/-]{0,40}[\d=])[\w.~+/-]{11,4000}\w=*)/g,
  /:\/\/[^\s:/@]{0,100}:([^\s/@]{1,200})(?=@)/g,
  // In prose, a password must have a digit or a symbol, so that "your password is wrong" does not
  // match.
  new RegExp(
    String.raw`\b(?:${PASSWORD})${IS}((?![\d/-]{8,10}\b(?<=\D\d{1,4})|https?:|\d+-\p{L})(?=[^\s"',]{0,40}(?:\d|[!@#$%&]\w))[^\s"'“”‘’»\x60*,]{4,200}(?<![.?;:)]))`,
    'giu',
  ),
  new RegExp(String.raw`\b(?:${CODE})${IS}(\d{3,10})(?!\w|[-.,:/]\d)`, 'giu'),
];

export function findSecrets(text: string): Candidate[] {
  // Most texts are a field's name or a short value, which none of the patterns can match.
  if (/^\w{0,17}$/.test(text)) return [];
  const spans = SECRETS.flatMap((pattern) => matchesOf(text, pattern)).map(spanOf);
  return spans.map((span) => ({
    ...span,
    kind: 'SECRET',
    value: text.slice(span.start, span.end),
    evidence: 'clear',
  }));
}
