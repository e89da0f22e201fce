import { expect, test, vi } from 'vitest';
import { memoize } from '../../src/transcript/memoize';

test('each function computes once for each object, even if the result is false', () => {
  const compute = vi.fn((list: number[]) => list.length > 1);
  const [isLong, doubled] = [memoize(compute), memoize((list: number[]) => [...list, ...list])];
  const [short, long] = [[1], [1, 2]];
  expect([short, long, short, long].map(isLong)).toEqual([false, true, false, true]);
  expect(compute).toHaveBeenCalledTimes(2);
  expect(doubled(short)).toEqual([1, 1]);
});

test('a copy of an object does not share its results', () => {
  const shout = memoize(({ text }: { text: string }) => text.toUpperCase());
  const original = { text: 'one' };
  expect(shout(original)).toBe('ONE');
  expect(Reflect.ownKeys(original)).toEqual(['text']);
  expect(shout({ ...original, text: 'two' })).toBe('TWO');
  expect(shout(Object.assign(structuredClone(original), { text: 'three' }))).toBe('THREE');
});
