import { describe, expect, test } from 'vitest';
import { briefOf } from '../../src/reroll/brief';
import { briefOfAnswer, briefQuestion } from '../../src/reroll/brief-question';
import { doubtsAbout } from '../../src/reroll/rewrite-checks';
import { agent, makeRun, tool, user } from '../support/runs';

const ROOMS = [{ room: 'R-101' }, { room: 'R-202' }, { room: 'R-303' }];
const GUEST = {
  owed: 4875.2,
  deposit_cents: 4500,
  card: 'visa_4421486',
  night: 130,
  until: '2026-05-24T14:00:00',
  rooms: ROOMS,
};
const source = makeRun([
  user('Move me to a quiet room.'),
  tool('get_guest', {}, GUEST),
  agent('Shall I move you to R-101?', 'A suite would be 66 more.'),
  user('Yes.'),
  tool('move_guest', { room: 'R-101' }, { fee: 777 }),
]);
const mistake = {
  kind: 'edit',
  made: { name: 'move_guest', arguments: { room: 'R-101' } },
  wanted: { name: 'move_guest', arguments: { room: 'R-202' } },
};
const flawsOf = (reply: string, grounds = {}) =>
  doubtsAbout({ source, at: 3, mistake } as never, { reply, ...grounds }).map(({ flaw }) => flaw);

describe('a new reply', () => {
  test.each([
    'You owe $4,875.20.',
    'A suite is $66 more.',
    'Debe 4.875,20 €.',
    'Vous devez 4 875,20 €.',
    '您还欠4875.2元。',
    'Your deposit was $45, on the card ending in 1486.',
    'You leave on May 24th, 2026 at 2PM, that is 24.05.2026.',
    'A night is $130, so 3 nights are $390.',
    'With $130 more than $4,875.20, you would owe $5,005.20.',
  ])('may say “%s”', (reply) => expect(flawsOf(reply)).toEqual([]));

  test.each(['The fee is $777.', 'It costs $9.', 'Debe 4.875,90 €.', 'Room Z9X is free.'])(
    'is ungrounded in saying “%s”',
    (reply) => expect(flawsOf(reply)).toEqual(['ungrounded']),
  );

  test('leaks if it names the right choice alone, and only warns if it names the others too', () => {
    expect(flawsOf('R-202 is free too.')).toEqual(['leak']);
    expect(flawsOf('R-202 and R-303 are free too.')).toEqual([undefined]);
    expect(flawsOf('R-303 is free too.')).toEqual([]);
  });
});

describe('a derived brief', () => {
  const run = makeRun(
    [
      user('Close account A-550. It holds $900.'),
      tool('get_account', {}, { balance: 612, secret: 'vault' }),
      agent('It holds $612. Close A-550?'),
      user('Oh, only $612. I need it for the rent. ###STOP###'),
    ],
    { brief: undefined },
  );
  const point = (index: number, quote: string, text: string) => ({
    source: { index, quote },
    text,
  });

  test("keeps the user's belief, and not the value that the agent gave them", () => {
    const { text, source: origin } = briefOf(run);
    expect(origin).toBe('messages');
    expect(text).toMatch(/A-550\. It holds \$900[^]*for the rent/);
    expect(text).not.toMatch(/612|STOP/);
  });

  test('is asked for without any result, and keeps only the points that are the user’s', () => {
    expect(briefQuestion(run).data).not.toContain('vault');
    const kept = point(0, 'It holds $900', 'You believe that A-550 holds $900.');
    const dropped = [
      point(4, 'only $612', 'You know that it holds $612.'),
      point(3, 'Close A-550?', 'You want to be asked first.'),
      point(0, 'I am moving', 'You are moving.'),
    ];
    const brief = briefOfAnswer(run, { points: [kept, ...dropped], manner: 'You are curt.' });
    expect(brief?.split('\n\n')[0]).toBe(`${kept.text}\nYou are curt.`);
    expect(briefOfAnswer(run, { points: dropped, manner: '' })).toBeUndefined();
  });
});
