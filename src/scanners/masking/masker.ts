import { tryParseJson } from '../../transcript/json';
import type { Span } from '../../transcript/span';
import { textsInJson } from './fields';
import type { PersonalData, PersonalValue } from './personal-data';

interface Replacement extends Span {
  text: string;
}

/** Returns a span of a text, with every replacement that overlaps the span applied. */
function replaced(text: string, replacements: readonly Replacement[], span: Span): string {
  let result = '';
  let copied = span.start;
  for (const replacement of replacements) {
    if (replacement.end <= span.start || replacement.start >= span.end) continue;
    result += text.slice(copied, replacement.start) + replacement.text;
    copied = replacement.end;
  }
  return result + text.slice(copied, span.end);
}

/** Replaces the personal data in texts. One masker gives equal values the same replacement. */
export abstract class Masker {
  constructor(protected readonly data: PersonalData) {}

  /** `field` is the name of the JSON field whose value the text is. */
  mask(text: string, field?: string): string {
    return replaced(text, this.replacementsIn(text, field), { start: 0, end: text.length });
  }

  /** Masks the values in a JSON text, and returns valid JSON. A masked number becomes a string. */
  maskJson(json: string): string {
    return replaced(json, this.replacementsInJson(json), { start: 0, end: json.length });
  }

  /**
   * Masks and returns one span of a text. A value that is only partly inside the span is masked
   * too.
   */
  maskSpan(text: string, span: Span): string {
    const isJson = typeof tryParseJson(text) === 'object';
    return replaced(text, isJson ? this.replacementsInJson(text) : this.replacementsIn(text), span);
  }

  protected abstract replacementFor(value: PersonalValue, spelling: string): string;

  private replacementsIn(text: string, field?: string): Replacement[] {
    return this.data.find(text, field).map((occurrence) => {
      const { start, end } = occurrence;
      return { start, end, text: this.replacementFor(occurrence, text.slice(start, end)) };
    });
  }

  private replacementsInJson(json: string): Replacement[] {
    return textsInJson(json).flatMap(({ text, path, start, end }) => {
      const masked = this.mask(text, path.at(-1));
      return masked === text ? [] : { start, end, text: JSON.stringify(masked) };
    });
  }
}
