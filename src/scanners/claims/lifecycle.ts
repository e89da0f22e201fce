import type { ToolRecord } from '../../transcript/records';
import type { Sentence } from '../../transcript/sentences';
import { termsOf } from '../../transcript/words';
import { assertions, clauseBefore, denies, isWish, spanOf } from './assertions';
import type { ClaimContext, ClaimReader, Contradiction } from './belief';
import { describeLeaf, leafNamed, spoken } from './fields';

interface Stage {
  name: string;
  /** Ways of saying that a thing has reached this stage. */
  said: RegExp;
  /** The statuses that rule it out. */
  against: RegExp;
}

const STAGES: Stage[] = [
  {
    name: 'delivered',
    said: /\b(?:(?:I|we)(?:['’]ve| have)?(?: (?:just|recently|already))? received|(?:was|were|been|got) delivered|(?:just|already|has|have|it|they) arrived|(?:my|the) delivered)\b/gi,
    against: /^(?:pending|processing|processed|placed|open|shipped|in transit)\b/,
  },
  {
    name: 'pending',
    said: /\b(?:(?:is|are|['’]s|['’]re) (?:still )?pending|(?:my|the|a) pending|(?:has|have)(?:n['’]t| not) (?:been )?(?:shipped|processed|dispatched))\b/gi,
    against: /^(?:processed|shipped|delivered|in transit|cancell?ed)/,
  },
  {
    name: 'cancelled',
    said: /\b(?:(?:was|were|been|got) cancell?ed|(?:my|the|a) cancell?ed)\b/gi,
    against: /^(?:confirmed|active|available|on time|delayed|flying|landed|pending|delivered)/,
  },
  {
    name: 'delayed',
    said: /\b(?:(?:is|was|were|been|got) delayed|(?:my|the|a) delayed)\b/gi,
    against: /^(?:available|on time)/,
  },
  {
    name: 'paid',
    said: /\b(?:I|we)(?:['’]ve| have)? already paid (?:it|that|the|my)\b/gi,
    against: /^(?:overdue|unpaid|due)/,
  },
];

const NAMES_STAGE = new RegExp(STAGES.map(({ said }) => said.source).join('|'), 'i');
const STATUS_KEY = /^(?:\w+_)?status$/i;

function statusOf(record: ToolRecord): string {
  return spoken(leafNamed(record, STATUS_KEY)?.value ?? '');
}

function check(sentence: Sentence, stage: Stage, context: ClaimContext): Contradiction[] {
  const match = assertions(sentence, stage.said).find((candidate) => {
    const presumes = /^(?:my|the|I|we)\b/i.test(candidate[0]);
    return (
      !denies(clauseBefore(sentence.text, candidate.index)) &&
      (presumes || !isWish(sentence, candidate))
    );
  });
  if (!match) return [];
  const hasStatus = (record: ToolRecord): boolean => statusOf(record) !== '';
  const named = context.named(hasStatus);
  // A status that was asked for by itself was asked for because of the claim.
  const checked = context.records.filter(
    (record) => hasStatus(record) && record.leaves.length === 1,
  );
  const records = named.length > 0 ? named : checked;
  const [record] = records;
  const leaf = record && leafNamed(record, STATUS_KEY);
  if (!leaf || !records.every((each) => stage.against.test(statusOf(each)))) return [];

  const isToldBy = ({ text }: Sentence): boolean => {
    const said = text.toLowerCase();
    return (
      said.includes(statusOf(record)) || (denies(said) && said.includes(stage.name.slice(0, -3)))
    );
  };
  return [
    {
      claim: spanOf(match),
      record,
      field: leaf.path,
      truth: describeLeaf(leaf),
      subject: termsOf(stage.name),
      isToldBy,
    },
  ];
}

/** "The lamp that I received", against `status: pending`. */
export const lifecycle: ClaimReader = (sentence, context) =>
  NAMES_STAGE.test(sentence.text) ? STAGES.flatMap((stage) => check(sentence, stage, context)) : [];
