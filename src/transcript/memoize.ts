const MOST_WORDS = 10_000;
const LONGEST_WORD = 64;

/** Caches the result for each object, until the object is garbage-collected. */
export function memoize<Subject extends object, Value extends object | string | boolean>(
  compute: (subject: Subject) => Value,
): (subject: Subject) => Value {
  const known = new WeakMap<Subject, Value>();
  return (subject) => {
    let value = known.get(subject);
    if (value === undefined) {
      value = compute(subject);
      known.set(subject, value);
    }
    return value;
  };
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
