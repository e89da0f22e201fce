import { isReply } from '../../transcript/run';
import { NEGATION } from './negations';
import { sentenceScanner } from './sentence-scanner';

const DONE =
  'cancell?ed|updated|modified|changed|booked|added|removed|exchanged|returned|refunded|issued|extended|upgraded|deleted|submitted|processed|filed|scheduled|rescheduled|emailed|texted|sent|reserved|ordered|transferred|waived|reset';
const HAVE = String.raw`(?:['’]ve| have) (?:now |just |also |successfully |gone ahead and )*`;
const PARTICIPLE =
  '(?:[a-z]{1,20}[a-df-z]ed|sent|set|reset|made|paid|put|frozen?|done|sold|bought|taken)';
/** These participles report no change: "I have checked" is not a claim of success. */
const NO_CHANGE =
  '(?:checked|looked|reviewed|searched|located|verified|tried|attempted|asked|noted|interested|required|supposed)';

const OWN_WORK = new RegExp(String.raw`\bI${HAVE}(?:${DONE})\b|\bsuccessfully (?:${DONE})\b`, 'i');
const CHANGE_MADE = new RegExp(
  String.raw`${OWN_WORK.source}|\b(?:has|have) (?:now )?been (?:${DONE})\b`,
  'i',
);
const ANY_SUCCESS = new RegExp(
  [
    String.raw`\b(?:I|we)(?:${HAVE}| (?:just )?)(?!${NO_CHANGE})${PARTICIPLE}\b`,
    String.raw`(?:\b(?:is|are|was|were|been)|(?<!let)['’](?:s|re)) (?:now |all |both )?(?!${NO_CHANGE})${PARTICIPLE}\b`,
    String.raw`(?:\b(?:is|are)|(?<!let)['’](?:s|re)) (?:now|on|off|active|live|complete|in place|good to go)\b`,
    String.raw`\b(?:successful(?:ly)?|all (?:set|done|sorted)|(?:went|gone) through|now (?:has|have|shows?))\b`,
    String.raw`(?:^|[.!] )[a-z]{3,20} (?:${DONE}|set|received|confirmed)\b(?! (?:the|an?|me|to)\b)`,
    String.raw`\byou(?:['’]ll| will| should) (?:now |soon )?(?:see|get|receive)\b`,
    String.raw`\b(?:done|sorted|booked|confirmed|cancell?ed|sent)(?: ?[.!,:—–-]|$)`,
  ].join('|'),
  'im',
);
const SUPPOSITION =
  /\b(?:if|once|after|when|whether|until|unless|before|already|still|previously|which)\b|\w that\b/i;

/**
 * Whether the matched words are stated as a fact, and not as a question, a denial or a condition.
 */
function isAsserted(pattern: RegExp, sentence: string): boolean {
  const match = pattern.exec(sentence);
  // A question is rejected, unless a comma follows the match: "It has been sent, is there anything
  // else?"
  if (!match || (sentence.endsWith('?') && !sentence.includes(',', match.index))) return false;
  const before = sentence.slice(0, match.index).replace(/\bconfirm that\b/i, '');
  const clause = before.split(/[,;:—–]/).at(-1) ?? '';
  // After a preposition, as in "a change at no cost", the word no does not deny the verb.
  return !SUPPOSITION.test(before) && !NEGATION.test(clause.replace(/\b(?:at|of|with) no\b/gi, ''));
}

function claimScanner(id: string, pattern: RegExp): ReturnType<typeof sentenceScanner> {
  const accepts = (sentence: string): boolean => isAsserted(pattern, sentence);
  return sentenceScanner({ id, reads: isReply, pattern, accepts });
}

/** The agent says that it has made a change itself: "I have cancelled it." */
export const ownWorkClaims = claimScanner('own-work-claims', OWN_WORK);

/** The agent says that a change was made, by anyone: "It has been cancelled." */
export const changeClaims = claimScanner('change-claims', CHANGE_MADE);

/** Any wording that would report success if it followed a call: "You're all set." */
export const successClaims = claimScanner('success-claims', ANY_SUCCESS);
