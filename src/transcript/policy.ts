import { LRUCache } from 'lru-cache';
import { memoize, memoizeByWord } from './memoize';
import type { Run } from './run';
import { isStopWord, termsOf, tokensOf } from './words';

const CLOCK =
  /\b(?:current (?:time|date)|today)\b[^\n\d]{0,30}(\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d)?)/i;
const LONGEST_VALUE = 2;

/** A timestamp in milliseconds. Zones are ignored, since a log's clocks rarely all name one. */
export function parseTimestamp(text: string): number | undefined {
  const [, day, time = '00:00'] = /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d))?/.exec(text) ?? [];
  return day === undefined ? undefined : Date.parse(`${day}T${time}Z`) || undefined;
}

/** What can be learnt about a domain from the agent's instructions. */
export class Policy {
  readonly terms: ReadonlySet<string>;
  /** The time that the agent was told it is. */
  readonly clock: number | undefined;
  /** For each pair of words, the short phrases that stand between them. */
  private readonly fillers = new Map<string, Set<string>>();
  private readonly slots = new Map<string, Set<string>>();
  private readonly firstWords = new Set<string>();

  constructor(text: string) {
    this.terms = new Set(termsOf(text));
    this.clock = parseTimestamp(CLOCK.exec(text)?.[1] ?? '');
    for (const clause of text.split(/[.,;:()\n]/)) this.noteSlots(tokensOf(clause));
  }

  /** Phrases used just where `value` is: from "a basic plan" and "a family plan", `family`. */
  readonly alternativesTo = memoizeByWord((value): ReadonlySet<string> => {
    const slots = [...(this.slots.get(value) ?? [])];
    return new Set(slots.flatMap((slot) => [...(this.fillers.get(slot) ?? [])]));
  });

  /** Whether any phrase that could be an alternative starts with this word. */
  opensPhrase(word: string): boolean {
    return this.firstWords.has(word);
  }

  private noteSlots(tokens: readonly string[]): void {
    for (let start = 1; start < tokens.length; start++) {
      for (let end = start + 1; end <= start + LONGEST_VALUE; end++) {
        const words = tokens.slice(start, end);
        const noun = tokens[end];
        if (noun === undefined || isStopWord(noun) || words.some(isStopWord)) continue;
        const slot = `${tokens[start - 1] ?? ''} ${noun}`;
        const phrase = words.join(' ');
        this.firstWords.add(words[0] ?? '');
        this.fillers.set(slot, (this.fillers.get(slot) ?? new Set<string>()).add(phrase));
        this.slots.set(phrase, (this.slots.get(phrase) ?? new Set<string>()).add(slot));
      }
    }
  }
}

// The runs of a log nearly always share one policy.
const policies = new LRUCache<string, Policy>({ max: 8, memoMethod: (text) => new Policy(text) });

export const policyOf = memoize((run: Run): Policy => policies.memo(run.policy ?? ''));
