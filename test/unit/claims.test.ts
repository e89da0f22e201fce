import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { claimsScanner } from '../../src/scanners/claims/claims';
import type { Claims } from '../../src/scanners/claims/schema';
import { textAt, type Run } from '../../src/transcript/run';
import { agent, makeRun, tool, user } from '../support/runs';

const policy = 'You work at a boat club. Today is Tuesday 10 March 2026.';

const berth = {
  berth_id: 'B-410',
  plan: 'Standard',
  status: 'pending',
  lockers: 2,
  boats: [{ name: 'Red Canoe' }],
  crew: [{ age: 30 }],
  powerIncluded: false,
  deposit: { amount_cents: 45_000 },
  cancellation_fee: 20,
  inspection: { date: '2026-03-12' },
  lease_ends: '30 September 2026',
  created_at: '2026-02-01T09:00:00',
  pontoon: 'C',
  notice_days: 30,
  amount_due: 75,
  crane: { lifts_total: 6, lifts_remaining: 1 },
  survey: 'unsigned',
};
const lookUp = tool('get_berth', { berth_id: 'B-410' }, berth);

function claimsOf(run: Run): Claims {
  const scan = claimsScanner.scan(run);
  if ('skipped' in scan) throw new Error(scan.skipped);
  return scan.result;
}

function beliefsIn(...turns: Parameters<typeof makeRun>[0]) {
  const run = makeRun(turns, { policy });
  return claimsOf(run).beliefs.map(({ evidence, correction }) => ({
    evidence: textAt(run, evidence),
    isCorrected: correction !== undefined,
  }));
}

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

describe('a stated value that a field contradicts', () => {
  test.each([
    ['My deposit was about £900.', '"amount_cents":45000', 'We hold £450.'],
    ['there is no cancellation fee so go ahead', '"cancellation_fee":20', 'It costs £20.'],
    ['We have five lockers.', '"lockers":2', 'I see two lockers.'],
    ['There are 3 crew on it.', '"crew":[{"age":30}]', 'The crew is a single adult.'],
    ['Can you move my Monday inspection?', '"date":"2026-03-12"', 'It is on 12 March.'],
    ['The lease runs until June 30.', '"lease_ends":"30 September 2026"', 'That is Sept 30.'],
    ['My lease has expired.', '"lease_ends":"30 September 2026"', 'It ends in September.'],
    ['I booked it two days ago.', '"created_at":"2026-02-01T09:00:00"', 'It was over a month ago.'],
    ["Power's included, luckily.", '"powerIncluded":false', 'Power is not included.'],
    ["I'm on the Premium plan.", '"plan":"Standard"', 'You have the Standard one.'],
    [
      'Please move the kayak from my berth.',
      '"boats":[{"name":"Red Canoe"}]',
      'There is no kayak.',
    ],
    ['My berth was approved.', '"status":"pending"', 'It is still pending.'],
    ['We are on pontoon F.', '"pontoon":"C"', 'You are on C.'],
    ["It's only a week's notice.", '"notice_days":30', 'It is 30 days.'],
    ["I'm all paid up.", '"amount_due":75', 'There is £75 to pay.'],
    ['I owe you 120 on that berth.', '"amount_due":75', 'It is £75.'],
    ['The lease ends in two weeks.', '"lease_ends":"30 September 2026"', 'That is Sept 30.'],
    ['The survey is signed.', '"survey":"unsigned"', 'It is unsigned.'],
    ['I have two canoes in that berth.', '"boats":[{"name":"Red Canoe"}]', 'I see only one.'],
  ])('%s', (said, evidence, correction) => {
    expect(beliefsIn(user(said), lookUp, agent('Shall I?'))).toEqual([
      { evidence, isCorrected: false },
    ]);
    expect(beliefsIn(user(said), lookUp, agent(correction))).toEqual([
      { evidence, isCorrected: true },
    ]);
  });
});

test.each([
  'My deposit was roughly £500.',
  'The inspection is on Thursday.',
  'Please move the canoe from my berth.',
  'We need five lockers.',
  "I'm adding three lockers.",
  'Move the inspection to Monday.',
  'Is power included?',
  'If I am on the Premium plan, cancel it.',
  'My sister is on the Premium plan.',
  'I paid the sailmaker £900.',
  'I have five lockers on B-999.',
  'I paid £300 for the sails.',
  'My budget is £200.',
  "It's a month's notice.",
  "I've used 5 lifts.",
  'I have a wedding on Monday.',
  'I called on Friday about the berth.',
  "I'm writing today about my berth.",
  'Move me to pontoon F.',
  'We have free lockers.',
])('no false claim in: %s', (said) => {
  expect(beliefsIn(user(said), lookUp, agent('Shall I?'))).toEqual([]);
});

test.each([
  ['{"ok":true,"data":{"berth":{"lockers":2}}}', '"lockers":2'],
  ['[{"berth_id":"B-410","lockers":"2"}]', '"lockers":"2"'],
  ['Berth: B-410\nLockers: 2', 'Lockers: 2'],
  ['| Berth | Lockers |\n|---|---|\n| B-410 | 2 |', '2'],
])('finds the field in %s', (result, evidence) => {
  expect(beliefsIn(user('We have five lockers.'), tool('get_berth', {}, result))).toMatchObject([
    { evidence },
  ]);
});

test('what is on offer is not what the user has', () => {
  const offers = tool('get_club', {}, { available_berths: [{ lockers: 2 }] });
  expect(beliefsIn(user('We have five lockers.'), offers)).toEqual([]);
});

test('a record stops counting once a later result or an edit has updated it', () => {
  const said = user('We have five lockers.');
  const reread = (lockers: number) => tool('get_berth', { berth_id: 'B-410' }, { lockers });
  expect(beliefsIn(lookUp, said, reread(5))).toEqual([]);
  expect(beliefsIn(lookUp, reread(3), said)).toMatchObject([{ evidence: '"lockers":3' }]);
  expect(beliefsIn(lookUp, tool('add_locker', { berth_id: 'B-410' }, 'Done'), said)).toEqual([]);
});

test('a lookup that bears the claim out when it is repeated was only out of date', () => {
  const again = tool('get_berth', { berth_id: 'B-410' }, { ...berth, powerIncluded: true });
  const letter = tool('send_letter', { berth_id: 'B-410' }, 'OK');
  expect(beliefsIn(user("Power's included."), lookUp, letter, again)).toEqual([]);
});

test('a correction may give a length of time in another unit', () => {
  const lease = tool('get_lease', {}, { notice_days: 56 });
  expect(
    beliefsIn(user('My notice is one month.'), lease, agent('We ask for eight weeks.')),
  ).toEqual([{ evidence: '"notice_days":56', isCorrected: true }]);
});

test.each([
  ['My hold is gone.', { hold: false }],
  ['The address that you have is my office.', { other_addresses: [] }],
])('“%s” agrees with %j', (said, record) => {
  expect(beliefsIn(user(said), tool('get_member', {}, record))).toEqual([]);
});

test('an edit that has no date in it leaves a date standing', () => {
  const said = user('The lease runs until June 30.');
  const edit = (name: string, result: string) => tool(name, { berth_id: 'B-410' }, result);
  expect(beliefsIn(lookUp, edit('add_locker', 'Done'), said)).toHaveLength(1);
  expect(beliefsIn(lookUp, edit('update_berth', 'Ends on 30 June'), said)).toEqual([]);
});

test('a reply may describe what an edit did, though the edit does not name the record', () => {
  const reply = agent('You have five lockers.');
  const edit = tool('accept_quote', { quote_id: 'Q-1' }, 'Done');
  expect(claimsOf(makeRun([user('Hi'), lookUp, reply])).misstatements).toHaveLength(1);
  expect(claimsOf(makeRun([user('Hi'), lookUp, edit, reply])).misstatements).toEqual([]);
});

test("the user's surprise shows a correction that was made in other words", () => {
  const turns = [user('We have five lockers.'), lookUp, agent('It is a pair.')];
  expect(beliefsIn(...turns, user("Oh, I didn't realise."))).toMatchObject([{ isCorrected: true }]);
});

test.each(['Pacific/Kiritimati', 'America/Adak'])(
  'the date and zone of a machine in %s change nothing',
  (zone) => {
    vi.stubEnv('TZ', zone);
    vi.useFakeTimers({ now: new Date('2031-12-31T23:30:00Z') });
    expect(beliefsIn(user('The inspection is tomorrow.'), lookUp)).toHaveLength(1);
    expect(beliefsIn(user('The inspection is on March 12.'), lookUp)).toEqual([]);
    const undated = makeRun([user('The inspection is tomorrow.'), lookUp]);
    expect(claimsOf(undated).beliefs).toEqual([]);
  },
);

test.each([
  ['Cancel B-410 pls', 'Done.', false],
  ['Book a table at Café Müller for two', 'Booked, and I have sent you the details.', false],
  [
    'Bonjour, je voudrais annuler ma place au port pour la semaine prochaine.',
    'Bien sûr, quel est votre numéro de membre ?',
    true,
  ],
  [
    'Ik wil mijn ligplaats opzeggen, want de boot is in mei verkocht.',
    'Dat is goed, we regelen het vandaag nog.',
    true,
  ],
  ['予約を取り消してください', '承知しました。', true],
])('whether to skip “%s”', (said, reply, isSkipped) => {
  expect('skipped' in claimsScanner.scan(makeRun([user(said), agent(reply)]))).toBe(isSkipped);
});

test('lists the lookups whose facts are only prose', () => {
  const prose = 'The berth has two lockers and no power.';
  const results = [prose, { result: prose }, 'OK', 'Error: there is no such berth here', [], berth];
  const run = makeRun([
    ...results.map((result) => tool('get_berth', {}, result)),
    tool('cancel_berth', {}, prose),
  ]);
  expect(claimsOf(run).unreadResults).toEqual([1, 3]);
});

test('every claim lies within its message, whatever is said', () => {
  const words =
    'I my have is not no , . ( 😀 five £900 lockers deposit Monday inspection Premium plan power expired 31st February'.split(
      ' ',
    );
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...words), { maxLength: 30, size: 'max' }), (said) => {
      const run = makeRun([user(said.join(' ')), lookUp], { policy });
      const scan = claimsScanner.scan(run);
      for (const { claim } of 'result' in scan ? scan.result.beliefs : []) {
        expect(textAt(run, claim)).toHaveLength(claim.end - claim.start);
        expect(textAt(run, claim)).toMatch(/^\S(?:.*\S)?$/u);
      }
    }),
  );
});
