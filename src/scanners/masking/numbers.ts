import { matchesOf } from '../../transcript/text';
import { wordsBefore, type Candidate } from './candidate';

const GAP = String.raw`[ \u00a0\u202f\u2010-\u2013-]`;
const NORTH_AMERICAN = String.raw`(?:\+?1(?:${GAP}|\.)?)?(?:\(\d{3}\)${GAP}?|\d{3}(?:${GAP}|\.))\d{3}(?:${GAP}|\.)\d{4}`;
const GROUPED_CARD = String.raw`\d{4}(?:(?:${GAP}\d{4}){3}|${GAP}\d{6}${GAP}\d{4,5})`;
const DATE = String.raw`(?:(?:19|20)\d\d[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./](?:19|20)\d\d)(?!\d)`;
const ANY_GROUPS = String.raw`(?!${DATE})(?:\(?\+|\((?=\d{1,5}\)))?\d(?:(?:${GAP}(?!${DATE})|[./]|${GAP}?\(|\)${GAP}?)?\d){6,14}`;
/** A number that stands alone, and is no part of an id, an amount or a time. */
const NUMBER = new RegExp(
  String.raw`(?<![\w#$€£¥+]|[\dA-Z][-./:]|\d,(?=\d{3}\b))(?:${NORTH_AMERICAN}|${GROUPED_CARD}|\d{14,19}|${ANY_GROUPS})(?![^\Wx]|x\D|[-.:]\d|-[A-Z])`,
  'g',
);

const PHONE_SHAPE = new RegExp(
  String.raw`^(?:${NORTH_AMERICAN}|(?=(?:\D*\d){10,12}$)\(?0[1-9]\d{0,3}\)?(?:(?:${GAP}|[./])\d{2,8}){1,4})$`,
);
const DECIMAL = /^\+?[\d ]+\.\d+$|^\+?\d{1,3}(?:\.\d{1,3}){3}$|^\+?\d{1,3}(?:[ .]\d{3})*[ .]000$/;
const CARD_SHAPE = /^(?:(?:4\d|5[1-5]|2[2-7]|35|6[025])\d{14}|3[47]\d{13}|3[068]\d{12})$/;

const PHONE_LABEL =
  /(?<!\p{L})(?:(?:tele|cell)?phone(?: number)?|t[eé]l[eé]?(?:fon\p{L}*|phone)?|mobile|m[oó]vil|cell|celular|handy\p{L}*|rufnummer|fax|whatsapp|(?:my|contact|callback) number|call|(?:text|reach) (?:me|us|you))(?!\p{L})\D{0,20}$|(?:電話|电话|手机|전화|телефон)\D{0,12}$/iu;
const CARD_LABEL =
  /(?<!\p{L})(?<!(?:gift|sim|loyalty) )(?:card|visa|mastercard|amex|tarjeta|carte|\p{L}*karte\p{L}*|cartão|carta)(?!\p{L})\D{0,20}$/iu;
const ID_LABEL =
  /(?<!\p{L})(?:ids?|item|product|order|ref|reference|tracking|invoice|account|serial|ticket|case|policy|booking|confirmation|imei|iccid|sku|isbn)(?:[ _]?(?:number|no|code))?(?: is)?[^\p{L}\d]{0,8}$/iu;

/** The Luhn checksum, which is a multiple of 10 for a valid card number. */
export function luhnSum(digits: string): number {
  const weighted = Array.from(digits, Number)
    .reverse()
    .map((digit, position) => (position % 2 === 0 ? digit : 2 * digit - (digit > 4 ? 9 : 0)));
  return weighted.reduce((sum, digit) => sum + digit, 0);
}

type Reading = Omit<Candidate, 'start' | 'end'>;

function asCard(digits: string, before: string): Reading {
  const card = { kind: 'CARD', value: digits } as const;
  if (ID_LABEL.test(before)) return { ...card, evidence: 'none' };
  if (CARD_LABEL.test(before)) return { ...card, evidence: 'clear' };
  const isValid = CARD_SHAPE.test(digits) && luhnSum(digits) % 10 === 0;
  return { ...card, evidence: isValid ? 'shape' : 'none' };
}

function asInternationalPhone(written: string, before: string): Reading {
  const digits = written.replace('(0)', '').replace(/\D/g, '').replace(/^00/, '');
  // A country code has one to three digits, so the number is also listed without each possible
  // code.
  const shortForms = [0, 1, 2, 3].map((length) => digits.slice(length).replace(/^0/, ''));
  const isClear = PHONE_LABEL.test(before) || (digits.length >= 9 && !written.startsWith('00'));
  return { kind: 'PHONE', value: `+${digits}`, shortForms, evidence: isClear ? 'clear' : 'none' };
}

function readNumber(written: string, before: string): Reading {
  const digits = written.replace(/\D/g, '');
  const isInternational = /^\(?\+|^00[1-9]|^1\D+\d{3}\D+\d{3}\D\d{4}$/.test(written);
  const phone = { kind: 'PHONE', value: digits.replace(/^0/, '') } as const;
  if (DECIMAL.test(written) && !PHONE_LABEL.test(before)) return { ...phone, evidence: 'none' };
  if (isInternational) return asInternationalPhone(written, before);
  if (digits.length >= 14) return asCard(digits, before);
  if (ID_LABEL.test(before)) return { ...phone, evidence: 'none' };
  if (PHONE_SHAPE.test(written)) return { ...phone, evidence: 'shape' };
  return { ...phone, evidence: PHONE_LABEL.test(before) ? 'shape' : 'none' };
}

/** Every number that is long enough to be a phone or card number. */
export function findNumbers(text: string): Candidate[] {
  return matchesOf(text, NUMBER).map(({ 0: written, index: start }) => ({
    start,
    end: start + written.length,
    ...readNumber(written, wordsBefore(text, start)),
  }));
}
