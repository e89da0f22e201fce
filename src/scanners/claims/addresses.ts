import { keyOf, type ToolRecord } from '../../transcript/records';
import { termsOf, tokensOf } from '../../transcript/words';
import { assertions, objects, spanOf } from './assertions';
import type { ClaimReader } from './belief';
import { describeLeaf, mentions } from './fields';

const PLACE = String.raw`(?<place>[A-Z][A-Za-z]+(?: [A-Z][a-z]+){0,2})`;
const NAMING = [
  new RegExp(String.raw`\b(?:[Mm]y|the) ${PLACE} address\b`, 'g'),
  new RegExp(String.raw`\baddress,? (?:it['’]s |is )?in ${PLACE}`, 'g'),
];
const ON_FILE =
  /\b(?:in|on|from) (?:my|the) (?:profile|account)\b|\bon file\b(?! from)|\bmy default (?:address )?is\b/i;

function addressOf(record: ToolRecord): ToolRecord['leaves'] {
  return record.leaves.filter(({ path }) => path[0] === 'address' && path.length === 2);
}

function initials(words: readonly string[]): string {
  return words.map((word) => word.charAt(0)).join('');
}

/** People shorten a city to its initials, and spell out a state that the record shortens. */
function couldBe(place: string, part: string): boolean {
  const [said, stored] = [tokensOf(place), tokensOf(part)];
  const [first = ''] = said;
  const isStateCode =
    part.length === 2 &&
    first.startsWith(part.charAt(0).toLowerCase()) &&
    said.join('').includes(part.charAt(1).toLowerCase());
  return (
    isStateCode ||
    stored.includes(first) ||
    (stored.length > 1 && first.startsWith(initials(stored)))
  );
}

/** "My Leeds address, on file", against the account's address. */
export const addresses: ClaimReader = (sentence, context) => {
  if (!ON_FILE.test(sentence.text)) return [];
  // The account is the record that has an address and belongs to no other.
  const account = context.records.find(
    (record) => addressOf(record).length > 0 && 'email' in record.value,
  );
  const parts = account ? addressOf(account) : [];
  const city = parts.find(({ path }) => keyOf(path) === 'city');
  if (!account || !city) return [];
  return assertions(sentence, ...NAMING)
    .filter(({ groups }) => !parts.some(({ value }) => couldBe(groups?.place ?? '', String(value))))
    .map((match) => ({
      claim: spanOf(match),
      record: account,
      field: city.path,
      truth: describeLeaf(city),
      subject: termsOf('address'),
      isToldBy: (said) =>
        mentions(said, termsOf(String(city.value))) ||
        (objects(said.text) && mentions(said, termsOf('address'))),
    }));
};
