import { LRUCache } from 'lru-cache';
import { memoize, memoizeByWord } from './memoize';
import type { Run } from './run';
import { isStopWord, termsOf, tokensOf } from './words';

const LONGEST_VALUE = 2;

/** What can be learnt about a domain from the agent's instructions. */
export class Policy {
  readonly terms: ReadonlySet<string>;
  /**
   * Maps a slot, which is a pair of words such as "a … plan", to the phrases that the policy puts
   * between them.
   */
  private readonly fillers = new Map<string, Set<string>>();
  private readonly slots = new Map<string, Set<string>>();

  constructor(text: string) {
    this.terms = new Set(termsOf(text));
    for (const clause of text.split(/[.,;:()\n]/)) this.noteSlots(tokensOf(clause));
  }

  /**
   * The phrases that fill the same slots as `value`. If the policy has "a basic plan" and "a family
   * plan", `family` is an alternative to `basic`.
   */
  readonly alternativesTo = memoizeByWord((value): ReadonlySet<string> => {
    const slots = [...(this.slots.get(value) ?? [])];
    return new Set(slots.flatMap((slot) => [...(this.fillers.get(slot) ?? [])]));
  });

  private noteSlots(tokens: readonly string[]): void {
    for (let start = 1; start < tokens.length; start++) {
      for (let end = start + 1; end <= start + LONGEST_VALUE; end++) {
        const words = tokens.slice(start, end);
        const noun = tokens[end];
        if (noun === undefined || isStopWord(noun) || words.some(isStopWord)) continue;
        const slot = `${tokens[start - 1] ?? ''} ${noun}`;
        const phrase = words.join(' ');
        this.fillers.set(slot, (this.fillers.get(slot) ?? new Set<string>()).add(phrase));
        this.slots.set(phrase, (this.slots.get(phrase) ?? new Set<string>()).add(slot));
      }
    }
  }
}

// The runs of a log nearly always share one policy.
const policies = new LRUCache<string, Policy>({ max: 8, memoMethod: (text) => new Policy(text) });

export const policyOf = memoize((run: Run): Policy => policies.memo(run.policy ?? ''));
