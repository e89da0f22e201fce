import type { Kind } from './candidate';
import { Masker } from './masker';
import { luhnSum } from './numbers';
import { keyOf, type PersonalValue } from './personal-data';

/** Numbers from 555-0100 to 555-0199 are reserved for fiction in every North American area code. */
function phoneNumber(count: number): string {
  const areaCode = 202 + Math.floor(count / 100);
  return `+1 ${areaCode} 555 01${String(count % 100).padStart(2, '0')}`;
}

function cardNumber(count: number): string {
  const body = `4${String(count).padStart(14, '0')}`;
  return `${body}${(10 - (luhnSum(`${body}0`) % 10)) % 10}`;
}

/** The year stays, because a policy may depend on a person's age. */
function birthDate(count: number, real: string): string {
  const year = Number(/(?:19|20)\d\d/.exec(real)?.[0] ?? 1980);
  return new Date(Date.UTC(year, 0, count)).toISOString().slice(0, 10);
}

export const MAKERS: Record<Kind, (count: number, real: string) => string> = {
  EMAIL: (count) => `person${count}@example.com`,
  PHONE: phoneNumber,
  CARD: cardNumber,
  BIRTH_DATE: birthDate,
  SECRET: (count) => `secret-${count}`,
  PRIVATE: (count) => `private-${count}`,
};

/** Replaces personal data with valid values of the same kind, for text that an agent must act on. */
export class MadeUpValues extends Masker {
  private readonly replacements = new Map<string, string>();

  protected replacementFor(real: PersonalValue): string {
    const key = keyOf(real);
    const replacement =
      this.replacements.get(key) ?? MAKERS[real.kind](this.replacements.size + 1, real.value);
    this.replacements.set(key, replacement);
    return replacement;
  }
}
