import { denies } from '../scanners/claims/assertions';
import { hasCue } from '../scanners/probe/cues';
import { addTo } from '../transcript/group-by';
import { bodyOf, type Run } from '../transcript/run';
import { sentencesOf } from '../transcript/sentences';
import { isValue, shareKnown, termsOf } from '../transcript/words';

/** A message that holds this share of a quote's terms has said it in other words. */
const PARAPHRASE = 0.55;
/** A term is looked up in no more messages than this, which keeps long runs linear. */
const MOST_MESSAGES_A_TERM = 300;

interface Said {
  denies: boolean;
  terms: ReadonlySet<string>;
}

/** What a user has heard or said, message by message. */
export class Hearing {
  private readonly messagesByTerm = new Map<string, Said[]>();
  private isEmpty = true;

  /** What either side sent before `index`. */
  static before(run: Run, index: number): Hearing {
    const hearing = new Hearing();
    for (const message of run.messages.slice(0, index)) {
      if (message.delivered)
        hearing.add(
          bodyOf(message),
          sentencesOf(message).flatMap(({ terms }) => terms),
        );
    }
    return hearing;
  }

  add(text: string, terms: readonly string[] = termsOf(text)): void {
    const said = { denies: denies(text), terms: new Set(terms) };
    for (const term of said.terms) addTo(this.messagesByTerm, term, said);
    this.isEmpty = false;
  }

  /** Whether one message has most of the quote's terms, all of its values, and a no for its no. */
  covers(quote: string): boolean {
    const terms = [...new Set(termsOf(quote))];
    if (terms.length === 0) return !this.isEmpty;
    const values = terms.filter(isValue);
    const isRefusal = hasCue(quote, 'forbids');
    const saysIt = (said: Said): boolean =>
      (said.denies || !isRefusal) &&
      values.every((value) => said.terms.has(value)) &&
      shareKnown(terms, said.terms) >= PARAPHRASE;
    // Such a message cannot lack the rarest value, nor every term in the rarer half.
    const candidates =
      values.length > 0 ? this.rarest(values, 1) : this.rarest(terms, Math.ceil(terms.length / 2));
    return candidates.some((messages) => messages.slice(0, MOST_MESSAGES_A_TERM).some(saysIt));
  }

  /** The messages that hold each of the `count` rarest terms. */
  private rarest(terms: readonly string[], count: number): Said[][] {
    return terms
      .map((term) => this.messagesByTerm.get(term) ?? [])
      .sort((a, b) => a.length - b.length)
      .slice(0, count);
  }
}
