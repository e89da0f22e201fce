import type { Sentence } from '../../transcript/sentences';
import type { Place, Span } from '../../transcript/span';
import { matchesOf } from '../../transcript/text';
import { isStopWord, plainly, stem, termsAmong, termsOf, tokensOf } from '../../transcript/words';

/**
 * A longer sentence is skipped. It is probably pasted data, and each value in it would cost a pass
 * over the text.
 */
const LONGEST_SENTENCE = 2_000;
const BREAK =
  /,(?!\d| \d{4}\b| \w+day the\b)|[;—()]|[:.!?]+(?=\s)|\s[-–]\s|\b(?:but|since(?= (?:I|we|you|it|my|our|your|the|this)\b)|because|(?:al)?though|however|(?<!or )so(?! far| that)|and(?= (?:I|im|we|you|it|my|our|your|there|they|with|would|want|need|can|the \w+(?:['’]s| is| was)|\w+ (?:is|are))\b))\b/gi;
const ENDS_CONDITION = /^(?:but|since|because|although|though|however|[.!?;])/i;
const SUPPOSING =
  /\b(?:if|whether|unless|wish|suppose|assuming|in case|once|(?:make|making|be|not) (?:\w+ )?sure|ensure|so that|not that|(?:don|didn)['’]t (?:think|know|remember)|(?:when|until|after|before) (?:I|we|you|it(?!['’]s)|the(?! \d| end)|my))\b/i;
const OTHER_CASE =
  /\b(?:used to|last (?:year|time)|previous(?:ly)?|originally|formerly|old|new|another(?! \w+ (?:day|week|month|year))|other|elsewhere|their|through (?:my|work)|quoted|saw|seen|advertised|was (?:supposed|meant)|(?:team)?mate|(?:wife|husband|partner) (?:is|has) a|friend|colleague|co-?worker|neighbou?r|sister|brother|cousin)s?\b/i;
const WISHING =
  /\b(?:want\w*|wanna|['’]d (?:like|love|rather|prefer)|(?:I|we) (?:\w+ )?(?:need|like|love|hate|asked)|needs? to|prefer\w*|hop(?:e|ing)|look(?:ing)? (?:for|to)|please|pls|let['’]?s|instead|will|would|should|could|can(?!['’]t)|may|might|must|(?:have|has|got|going|like|trying|planning|meant|happy|willing|able|tried) to|(?:happy|fine|ok) with|(?:I['’]m|I am|we['’]re) (?:free|away|busy|available)|thinking|interested|considering|budget|afford|expect)\b|['’]ll\b/gi;
const WISHING_LATER =
  /^\S+ (?:\w+ )?(?:would|please|is (?:fine|ok\w*|good|perfect|great)|works)\b/i;
const PLANNING =
  /\b(?:I|we)(?:['’]m|['’]re| am| are) (?:add|mov|switch|chang|go|book|order|buy|upgrad|cancel|send|tak|ask|bring)\w?ing\b/i;
const REQUEST_OR_QUESTION =
  /^\W*(?:(?:ok|okay|yes|yeah|just|then|now|and|also|great|fine) )*(?:make|put|set|change|move|add|cancel|book|send|switch|go|use|give|take|keep|turn|get|try|check|tell|do|does|did|is|are|(?:is|are|does)n['’]t|was|were|am|has|have(?= I| we| you)|what|which|how|when|where|who)\b/i;
const STATING =
  /\b(?:am|im|its|thats|theres|is|are|was|were|(?:is|are|was|has|have)n['’]t|being|been|has|have|had|ive|got|paid|bought|sent|took|put|paying|ran|came|comes|went|made|\w{2,}ed|as an?|with (?:my|our)|(?:I|we|you|they) \w+|does(?:n['’]?t)?|there should|(?:it|(?:that|this)(?: one)?|which|(?:my|our|your|the) \w+(?: \w+){0,2}) \w{2,}s)\b|\w['’](?:m|re|s|ve)\b/i;
const OWN_STATEMENT = /\b(?:I|we)(?:['’](?:m|re|ve)| (?:am|are|was|have|paid|bought|\w+ed))\b/i;
/**
 * These uses of "should" and "can" state an expectation ("there should be three"), so they do not
 * count as requests.
 */
const EXPECTING =
  /\b(?:there|I|(?:it|that|they)(?= \w+ (?:still|already))) (?:should|must) (?:\w+ly |still |already )?(?:be|have)\b|(?<=\b(?:it|that|they|these) )can be(?= \w+ed\b|\s*$)/i;
const PRESUMING = /\b(?:my|our|your) (?:usual |regular )?$/i;
const WORD = /\p{L}+/gu;
const PHRASAL_VERB = /\b([a-z]{3,12})(?: it| them)?[ -](up|in|out|off)\b/gi;
const DENYING =
  /\b(?:no|not|never|without|none|nothing|neither|nor|cannot|unable|false|dont|didnt|isnt|havent)\b|n['’]t\b/i;

export function denies(text: string): boolean {
  return DENYING.test(text);
}

/** Joins phrasal verbs into one term, so that "backed up" matches the key `backup`. */
function compoundsIn(text: string): string[] {
  return matchesOf(text, PHRASAL_VERB).flatMap(([, verb = '', particle = '']) =>
    termsOf(termsOf(verb).join('') + particle),
  );
}

/** The terms of a text's first two words, stopping early at a stop word. */
export function openingTerms(text: string): string[] {
  const words = tokensOf(/^[ -]?\p{L}+(?:[ -]\p{L}+)?/u.exec(text.slice(0, 60))?.[0] ?? '');
  const stop = words.findIndex(isStopWord);
  return termsAmong(stop === -1 ? words : words.slice(0, stop));
}

/** A part of a sentence that says one thing. Positions in it are counted from its start. */
export class Clause implements Place {
  readonly index: number;
  readonly start: number;
  readonly end: number;
  private knownTerms: string[] | undefined;

  constructor(
    readonly sentence: Sentence,
    offset: number,
    readonly text: string,
  ) {
    this.index = sentence.index;
    this.start = sentence.start + offset;
    this.end = this.start + text.length;
  }

  get terms(): string[] {
    return (this.knownTerms ??= [...termsOf(this.text), ...compoundsIn(this.text)]);
  }

  /** The terms within `words` words on each side of a span. */
  termsAround({ start, end }: Span, words: number): string[] {
    const lead = this.text.slice(0, start);
    // If the span follows a possessive, as in "my Friday lesson", the earlier words are not about
    // it.
    const before = PRESUMING.test(lead) ? [] : tokensOf(lead).slice(-words);
    return termsAmong([...before, ...tokensOf(this.text.slice(end)).slice(0, words)]);
  }

  /** The first word of the clause whose stem is one of the terms. */
  wordFor(terms: readonly string[]): RegExpExecArray | undefined {
    const verbs = terms.map((term) => term.replace(/(?:up|out|off)$/, ''));
    return matchesOf(this.text, WORD).find(([word]) =>
      [...terms, ...verbs].includes(stem(plainly(word))),
    );
  }

  /** A quick test that rules out clauses which cannot state a fact. */
  get mayAffirm(): boolean {
    return STATING.test(this.text) || /\b(?:my|our|your|no|from) |the \W?\d/i.test(this.text);
  }

  /**
   * Whether the words up to a position state a fact, and are not a question, a request or a wish.
   */
  statesUpTo(position: number): boolean {
    const lead = this.text.slice(0, position).replace(EXPECTING, 'there is');
    const wish =
      matchesOf(lead, WISHING).at(-1) ?? PLANNING.exec(lead) ?? REQUEST_OR_QUESTION.exec(lead);
    if (!wish) return STATING.test(this.text) && !WISHING_LATER.test(this.text.slice(position));
    // A statement may follow a wish, but not directly: the "I have" in "can I have" is part of the
    // wish.
    return lead.slice(wish.index + wish[0].length).search(OWN_STATEMENT) > 1;
  }

  /**
   * Whether the value at a position is stated as true, or taken for granted as in "my Friday
   * lesson".
   */
  affirms(position: number): boolean {
    const lead = this.text.slice(0, position);
    // Some negations still state a value: "not due until Friday" means Friday, and "not any" means
    // zero.
    const isTurned =
      /\b(?:until|till?) (?:\w+ )?$/i.test(lead) ||
      /^(?:any|another)/.test(this.text.slice(position));
    const isDenied = denies(lead) && !isTurned;
    return PRESUMING.test(lead) || (!isDenied && this.statesUpTo(position));
  }
}

/**
 * Splits a sentence into clauses, and drops those about a condition, the past or someone else's
 * case.
 */
export function clausesOf(sentence: Sentence): Clause[] {
  const { text } = sentence;
  if (text.length > LONGEST_SENTENCE) return [];
  const clauses: Clause[] = [];
  let from = 0;
  let isConditional = false;
  const takeUpTo = (end: number): void => {
    const piece = text.slice(from, end);
    const condition = SUPPOSING.exec(piece);
    const kept = piece.slice(0, condition?.index).trim();
    if (!isConditional && kept !== '' && !OTHER_CASE.test(kept))
      clauses.push(new Clause(sentence, from + piece.indexOf(kept), kept));
    isConditional ||= condition !== null;
  };
  for (const stop of matchesOf(text, BREAK)) {
    takeUpTo(stop.index);
    from = stop.index + stop[0].length;
    if (ENDS_CONDITION.test(stop[0])) isConditional = false;
  }
  takeUpTo(text.replace(/[.!?]{1,3}$/, '').length);
  return clauses;
}
