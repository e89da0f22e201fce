import { textsInJson } from './fields';
import type { PersonalData, PersonalValue } from './personal-data';

/** Replaces the personal data in texts. One masker gives equal values the same replacement. */
export abstract class Masker {
  constructor(protected readonly data: PersonalData) {}

  /** `field` is the name of the JSON field whose value the text is. */
  mask(text: string, field?: string): string {
    let masked = '';
    let copied = 0;
    for (const occurrence of this.data.find(text, field)) {
      const { start, end } = occurrence;
      masked += text.slice(copied, start) + this.replacementFor(occurrence, text.slice(start, end));
      copied = end;
    }
    return masked + text.slice(copied);
  }

  /** The result is JSON too. A number that is masked becomes a string. */
  maskJson(json: string): string {
    let masked = '';
    let copied = 0;
    for (const { text, path, start, end } of textsInJson(json)) {
      const replacement = this.mask(text, path.at(-1));
      if (replacement === text) continue;
      masked += json.slice(copied, start) + JSON.stringify(replacement);
      copied = end;
    }
    return masked + json.slice(copied);
  }

  protected abstract replacementFor(value: PersonalValue, spelling: string): string;
}
