import { leavesOf } from '../../transcript/leaves';
import { memoize, memoizeByWord } from '../../transcript/memoize';
import type { ToolRecord } from '../../transcript/records';
import type { Sentence } from '../../transcript/sentences';
import { excerpt } from '../../transcript/text';
import { termsOf } from '../../transcript/words';
import {
  assertions,
  clauseBefore,
  denies,
  everywhere,
  numberFrom,
  objects,
  spanOf,
} from './assertions';
import type { ClaimContext, ClaimReader, Contradiction } from './belief';
import { mentions, spoken } from './fields';

const KINDS = 'credit card|debit card|gift card|paypal|certificate|voucher|visa|mastercard|amex';
const KIND = `(?<kind>${KINDS})`;
const MONEY = String.raw`(?<amount>[$€£]\d[\d,]*(?:\.\d+)?)`;

const ANY_KIND = everywhere(KINDS);
const OWNING = everywhere(
  String.raw`\b(?:my|I have an?) (?:travel )?${KIND}\b|\bthe (?:${KINDS}) on file`,
);
const ENDING = everywhere(String.raw`\b(?:${KINDS}|card) ending (?:in|with) (?<digits>\d{4})\b`);
const WORTH = [
  everywhere(
    String.raw`\b(?:my|I have an?) ${MONEY} (?:travel )?(?:gift card|certificate|voucher)`,
  ),
  everywhere(
    String.raw`\bmy ${KIND} (?:has|is worth|balance is|with a balance of) (?:about )?${MONEY}`,
  ),
];
const PAID_WITH = [
  everywhere(
    String.raw`\b(?:paid|bought|booked|purchased)(?: \w+){0,3} (?:with|using|by|on) (?:my|an?|the) ${KIND}`,
  ),
  everywhere(String.raw`\b(?:original|same) ${KIND}`),
  everywhere(String.raw`\b${KIND}(?: that)? (?:I|we) (?:originally )?(?:used|paid)`),
];

const WALLET_KEY = /^(?:payment_?methods|cards|wallet)$/i;
const HISTORY_KEY = /^(?:payment_?history|payments|transactions)$/i;

const isHoldingKey = memoizeByWord((key) => WALLET_KEY.test(key) || HISTORY_KEY.test(key));

interface Holding {
  record: ToolRecord;
  key: string;
  /** All its values, as a person would say them. */
  text: string;
  numbers: number[];
}

const holdingsOf = memoize((record: ToolRecord): Holding[] =>
  Object.keys(record.value)
    .filter(isHoldingKey)
    .map((key) => {
      const values = leavesOf(record.value[key] ?? null).map((leaf) => leaf.value);
      return {
        record,
        key,
        text: values.map(spoken).join(' '),
        numbers: values.filter((each) => typeof each === 'number'),
      };
    }),
);

function holdingsIn(records: readonly ToolRecord[], keyPattern: RegExp): Holding[] {
  return records.flatMap(holdingsOf).filter(({ key }) => keyPattern.test(key));
}

function kindsIn({ text }: Holding): string[] {
  return [...new Set(text.match(ANY_KIND))];
}

function kindOf(match: RegExpExecArray): string {
  return (match[0].match(ANY_KIND)?.[0] ?? 'card').toLowerCase();
}

function contradiction(match: RegExpExecArray, holding: Holding, found: string): Contradiction {
  const subject = termsOf(kindOf(match));
  const others = kindsIn(holding).filter((kind) => kind !== kindOf(match));
  return {
    claim: spanOf(match),
    record: holding.record,
    field: [holding.key],
    truth: `${holding.key}: ${excerpt(found)}`,
    subject: [...subject, ...termsOf('payment')],
    isToldBy: (said) =>
      (mentions(said, subject) && (objects(said.text) || /\d/.test(said.text))) ||
      others.some((kind) => mentions(said, termsOf(kind))),
  };
}

function checkWallet(sentence: Sentence, context: ClaimContext): Contradiction[] {
  if (assertions(sentence, OWNING, ENDING, ...WORTH).length === 0) return [];
  const [wallet] = holdingsIn(context.records, WALLET_KEY);
  if (!wallet || kindsIn(wallet).length === 0) return [];
  const lacking = assertions(sentence, OWNING).filter(
    (match) => !wallet.text.includes(kindOf(match)),
  );
  const misnumbered = assertions(sentence, ENDING).filter(
    (match) => !wallet.text.includes(match.groups?.digits ?? ''),
  );
  const misvalued = assertions(sentence, ...WORTH).filter((match) => {
    const claimed = numberFrom(match.groups?.amount ?? '');
    return (
      wallet.numbers.length > 0 && !wallet.numbers.some((amount) => Math.abs(amount - claimed) < 1)
    );
  });
  return [
    ...lacking.map((match) => contradiction(match, wallet, `only ${kindsIn(wallet).join(', ')}`)),
    ...misnumbered.map((match) => contradiction(match, wallet, 'no card that ends so')),
    ...misvalued.map((match) =>
      contradiction(match, wallet, `amounts of ${wallet.numbers.join(', ')}`),
    ),
  ];
}

function checkHistory(sentence: Sentence, context: ClaimContext): Contradiction[] {
  return assertions(sentence, ...PAID_WITH).flatMap((match) => {
    const records = context.inScope((record) =>
      Object.keys(record.value).some((key) => HISTORY_KEY.test(key)),
    );
    const histories = holdingsIn(records, HISTORY_KEY);
    const [history] = histories;
    // A history names the kind of instrument, and not its brand.
    const kind = kindOf(match).replace(/visa|mastercard|amex/, 'credit card');
    if (
      !history ||
      kindsIn(history).length === 0 ||
      histories.some(({ text }) => text.includes(kind))
    )
      return [];
    return contradiction(match, history, kindsIn(history).join(', '));
  });
}

/** "Use my gift card" or "I paid by credit card", against the account's methods or the payments made. */
export const payments: ClaimReader = (sentence, context) => {
  if (!/card|paypal|certificate|voucher|visa|amex/i.test(sentence.text)) return [];
  const found = [...checkWallet(sentence, context), ...checkHistory(sentence, context)];
  return found.filter(({ claim }) => !denies(clauseBefore(sentence.text, claim.start)));
};
