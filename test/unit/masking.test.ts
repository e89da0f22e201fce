import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MadeUpValues } from '../../src/scanners/masking/made-up-values';
import { maskConfig } from '../../src/scanners/masking/config';
import { PersonalData } from '../../src/scanners/masking/personal-data';
import { Placeholders } from '../../src/scanners/masking/placeholders';
import { findQuote } from '../../src/scanners/quotes';
import { runData } from '../../src/scanners/review/run-data';
import { agent, makeRun, tool, user } from '../support/runs';

const dataOf = (turns, config = {}) =>
  new PersonalData(maskConfig.parse(config)).learnFrom(makeRun(turns));
const mask = (text: string, config = {}) =>
  new Placeholders(dataOf([user(text)], config)).mask(text);

describe('what is masked', () => {
  test.each([
    ['Write to a.b+c@mail.example, <A.B+C@MAIL.EXAMPLE>.', 'Write to [EMAIL_1], <[EMAIL_1]>.'],
    ['(415) 555-0123, or +14155550123, not 415-555-0124', '[PHONE_1], or [PHONE_1], not [PHONE_2]'],
    ['my number is 4155550123', 'my number is [PHONE_1]'],
    ['Mi teléfono es 612 345 678', 'Mi teléfono es [PHONE_1]'],
    ['電話は090-1234-5678です', '電話は[PHONE_1]です'],
    ['4111 1111 1111 1111, cvv 737, total 737', '[CARD_1], cvv [SECRET_1], total 737'],
    ['Born on 4 March 2015, flying 5 June 2025', 'Born on [BIRTH_DATE_1], flying 5 June 2025'],
    ['DOB 1980-01-02, joined on 2009-04-01', 'DOB [BIRTH_DATE_1], joined on 2009-04-01'],
    ['My password is tulip77.', 'My password is [SECRET_1].'],
    ['<password>tulips</password>', '<password>[SECRET_1]</password>'],
    ['| id | dob |\n|-|-|\n| 7 | 2015-02-03 |', '| id | dob |\n|-|-|\n| 7 | [BIRTH_DATE_1] |'],
    ['postgres://app:tulips@db/main', 'postgres://app:[SECRET_1]@db/main'],
    [`Use sk-${'a1'.repeat(12)} now`, 'Use [SECRET_1] now'],
    ['PIN 482193 for EVT-482193', 'PIN [SECRET_1] for EVT-482193'],
    ['[EMAIL_1] is not b@mail.example', '[EMAIL_1] is not [EMAIL_2]'],
  ])('%s', (text, masked) => expect(mask(text)).toBe(masked));

  test.each([
    'Order 112-3456789-1234567, item 1234567890, tracking 9400111899223197428490',
    'Order number 4111111111111111',
    '1 234 567,89 EUR, +1,200.00, 74.11999999999995',
    'We reach 1500000 users',
    '2024-05-15T10:00:00+02:00, 1700000000000, 192.168.100.200',
    'A birthday party on 12 June 2025',
    'Your password was reset. Password: required',
    'Smartphone: 1801728040',
  ])('leaves %s', (text) => expect(mask(text)).toBe(text));

  test('a value that a field names is found in every message and spelling', () => {
    const turns = [
      user('Ada Vale, 9th June 1954, 2025550143'),
      tool('find', { dateOfBirth: '1954-06-09' }, { phone: 2025550143, due: '2025-06-09' }),
    ];
    const run = makeRun(turns);
    const masked = new Placeholders(dataOf(turns)).maskJson(runData(run, run.messages));
    expect(JSON.parse(masked).messages).toMatchObject([
      { user: 'Ada Vale, [BIRTH_DATE_1], [PHONE_1]' },
      { calls: [{ find: { dateOfBirth: '[BIRTH_DATE_1]' } }] },
      { result: { phone: '[PHONE_1]', due: '2025-06-09' } },
    ]);
  });

  test('what an excerpt leaves of a value is masked', () => {
    const masker = new Placeholders(dataOf([user('4111 1111 1111 1111')]));
    expect(masker.mask('Paid with 4111 1111 11…')).toBe('Paid with [CARD_1]…');
  });

  test('the config adds fields, with all that they hold, and patterns', () => {
    const turns = [tool('find', {}, { fullName: 'Ada Vale', address: { street: '4 Mill Lane' } })];
    const config = { fields: ['full_name', 'address'], patterns: ['MRN-\\d+'] };
    expect(new Placeholders(dataOf(turns, config)).mask('Ada Vale, 4 Mill Lane, MRN-77')).toBe(
      '[PRIVATE_1], [PRIVATE_2], [PRIVATE_3]',
    );
  });

  test('a pattern that RE2 cannot run is refused with the reason', () => {
    expect(maskConfig.safeParse({ patterns: ['(a)\\1'] }).error?.message).toContain('RE2');
  });
});

test('made-up values are valid, and equal where the real ones are', () => {
  const text =
    'a@mail.example, A@mail.example, 415-555-0123, born 9 June 1954, 5500 0000 0000 0004';
  const replaced = new MadeUpValues(dataOf([user(text)])).mask(text);
  expect(replaced).toBe(
    'person1@example.com, person1@example.com, +1 202 555 0102, born 1954-01-03, 4000000000000044',
  );
  expect(mask(replaced)).toBe('[EMAIL_1], [EMAIL_1], [PHONE_1], born [BIRTH_DATE_1], [CARD_1]');
});

describe('mapping quotes back', () => {
  const RECORD = { dob: '1954-06-09', phone: '+1 415 555 0123', password: 'tu$&lip' };
  const PERSONAL = [
    ...['1954-06-09', '9 June 1954', 'June 9th, 1954', '6/9/1954', '1954年6月9日'],
    ...['+1 415 555 0123', '(415) 555-0123', '4155550123', '415-555-0199'],
    ...['a@mail.example', 'A@Mail.example', 'b@mail.example', 'tu$&lip'],
    ...['4111111111111111', '4111 1111 1111 1111'],
  ];
  const ORDINARY = [
    'yes',
    '$12.50',
    '2025-03-04',
    '#W123',
    '😀',
    '"so"',
    'a\nb',
    '[PHONE_1]',
    '\\',
  ];
  const SEPARATOR = ' ; ';
  const pieces = fc.array(fc.constantFrom(...PERSONAL, ...ORDINARY), { minLength: 1 });

  function masked(parts: string[]) {
    const text = parts.join(SEPARATOR);
    const placeholders = new Placeholders(dataOf([tool('find', {}, RECORD), agent(text)]));
    placeholders.maskJson(JSON.stringify(RECORD));
    return { text, placeholders, shown: placeholders.mask(text).split(SEPARATOR) };
  }

  test('personal values go, others stay, and the whole text comes back', () => {
    fc.assert(
      fc.property(pieces, (parts) => {
        const { text, placeholders, shown } = masked(parts);
        expect(shown).toEqual(
          parts.map((part) =>
            PERSONAL.includes(part) ? expect.stringMatching(/^\[[A-Z_]+\d]$/) : part,
          ),
        );
        expect(placeholders.restoreQuote(shown.join(SEPARATOR), text)).toBe(text);
      }),
    );
  });

  test('any quote of the masked text is found, at a place that the judge saw as that quote', () => {
    fc.assert(
      fc.property(pieces, fc.nat(), fc.nat(), (parts, from, length) => {
        const { text, placeholders, shown } = masked(parts);
        const start = from % parts.length;
        const quote = shown.slice(start, start + 1 + (length % 5)).join(SEPARATOR);
        fc.pre(quote !== '\\');
        const span = findQuote(text, placeholders.restoreQuote(quote, text));
        expect(span && placeholders.mask(text.slice(span.start, span.end))).toBe(quote);
      }),
    );
  });

  test('a quote with the wrong placeholder is not found', () => {
    const { text, placeholders } = masked(['yes', 'a@mail.example', '#W123', 'b@mail.example']);
    for (const quote of ['yes ; [EMAIL_2]', 'yes ; [EMAIL_3]'])
      expect(findQuote(text, placeholders.restoreQuote(quote, text))).toBeUndefined();
    expect(placeholders.restoreQuote('yes ; EMAIL_1', text)).toBe('yes ; a@mail.example');
  });

  test('masked JSON is still JSON', () => {
    const value = fc.dictionary(fc.string(), fc.oneof(fc.jsonValue({ maxDepth: 2 }), pieces));
    fc.assert(
      fc.property(value, (record) => {
        const json = JSON.stringify(record);
        const result = new Placeholders(dataOf([tool('find', {}, json)])).maskJson(json);
        expect(Object.keys(JSON.parse(result))).toHaveLength(Object.keys(record).length);
        expect(result).not.toMatch(/mail\.example/i);
      }),
      { numRuns: 50 },
    );
  });
});
