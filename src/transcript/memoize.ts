const MOST_WORDS = 10_000;
const LONGEST_WORD = 64;

/** Because this constructor returns its argument, a subclass adds its fields to that object. */
// eslint-disable-next-line @typescript-eslint/no-extraneous-class -- only a constructor can do this
class ExistingObject {
  constructor(object: object) {
    return object;
  }
}

/**
 * Keeps an object's cached results in a private field of that object, which is never copied or
 * serialised. In a `WeakMap`, they would keep every run in memory until a full garbage collection.
 */
class CachedResults extends ExistingObject {
  readonly #results: unknown[] = [];

  static of(subject: object): unknown[] {
    return (#results in subject ? subject : new CachedResults(subject)).#results;
  }
}

let memoizedFunctions = 0;

/** Caches the result for each object, until the object is garbage-collected. */
export function memoize<Subject extends object, Value extends object | string | boolean>(
  compute: (subject: Subject) => Value,
): (subject: Subject) => Value {
  const slot = memoizedFunctions++;
  return (subject) => (CachedResults.of(subject)[slot] ??= compute(subject)) as Value;
}

/**
 * Caches the result for each word. The cache is cleared when it is full, which is faster than an
 * LRU.
 */
export function memoizeByWord<Value extends object | string | boolean>(
  compute: (word: string) => Value,
): (word: string) => Value {
  const known = new Map<string, Value>();
  return (word) => {
    if (word.length > LONGEST_WORD) return compute(word);
    let value = known.get(word);
    if (value === undefined) {
      if (known.size === MOST_WORDS) known.clear();
      value = compute(word);
      known.set(word, value);
    }
    return value;
  };
}
