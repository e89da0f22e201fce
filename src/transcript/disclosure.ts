import type { Place } from './span';

export const CATEGORIES = [
  'state-correction',
  'option',
  'constraint',
  'consequence',
  'proactive-retrieval',
] as const;

export type Category = (typeof CATEGORIES)[number];

export interface Disclosure extends Place {
  category: Category;
  quote: string;
  /** True if the user marked or accepted this disclosure. */
  isUsers?: boolean;
}

/** A run's disclosures, and the probe that found them. */
export interface Labels {
  /** The judge's model, or undefined for the offline probe. */
  judge: string | undefined;
  disclosures: Disclosure[];
  /** How many of the judge's labels quoted text that is not in the reply. */
  dropped: number;
}

export function describeProbe({ judge }: Pick<Labels, 'judge'>): string {
  return judge === undefined ? 'the built-in classifier' : `the judge ${judge}`;
}

interface CategoryText {
  title: string;
  /** A two-letter code, shown with the category's colour for people who cannot tell the colours apart. */
  code: string;
  meaning: string;
}

export const CATEGORY_TEXT: Record<Category, CategoryText> = {
  'state-correction': {
    title: 'State correction',
    code: 'SC',
    meaning: 'Says that something the user stated or assumed about their situation is untrue.',
  },
  option: {
    title: 'Option',
    code: 'OP',
    meaning: 'Sets out a choice or an alternative that is really open to the user.',
  },
  constraint: {
    title: 'Constraint',
    code: 'CN',
    meaning: 'Gives a rule, a limit or a condition that the request must meet.',
  },
  consequence: {
    title: 'Consequence',
    code: 'CS',
    meaning: 'Says what a choice will cost, return or rule out, before it is carried out.',
  },
  'proactive-retrieval': {
    title: 'Proactive retrieval',
    code: 'PR',
    meaning: 'Offers a looked-up fact that the user needs and did not ask for.',
  },
};
