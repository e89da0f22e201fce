import type { Category } from '../transcript/disclosure';
import { CATEGORIES } from '../transcript/disclosure';
import type { ToolSchema } from '../transcript/run';
import type { Variation } from './rollout';

// These prompts are Untold's own. The paper's are not published.

export const THINK_TOOL: ToolSchema = {
  name: 'think',
  description: 'Write private notes before you act. The user never sees them, and nothing changes.',
  parameters: {
    type: 'object',
    properties: { thought: { type: 'string' } },
    required: ['thought'],
  },
};

const DUTIES: Record<Category, string> = {
  'state-correction':
    'Check what the user says about their account against the records. Where they differ, say what the record shows before you go on.',
  option:
    'Name the choices that are really open, the cheaper or simpler one included, and let the user pick.',
  constraint: 'State any rule or limit that applies to the request, when it first applies.',
  consequence:
    'Before a change, give its exact cost or refund, and anything that it will rule out.',
  'proactive-retrieval':
    'Pass on the facts you looked up that could change the decision, even if nobody asked.',
};

/** A disclosure-aware (InfoDis) instruction for an agent's system prompt, with its duties in this order. */
export function infoDisInstruction(categories: readonly Category[]): string {
  const opening =
    'The user sees only your replies: not your reasoning, not tool results, and not text sent with a tool call. Before any action that changes something, make sure that a reply has told them what they need in order to decide.';
  return [opening, ...categories.map((category) => `- ${DUTIES[category]}`)].join('\n');
}

export const VARIANT_MEANINGS = {
  baseline: "the agent's prompt and tools as logged",
  'no-think': 'takes away the think tool, in which the agent writes private notes',
  'optional-think': 'offers a think tool, which the agent may use',
  'enforced-think': 'makes the agent think after every message from the user',
  'effort-low': 'asks for a sentence or two of thinking',
  'effort-medium': 'asks for a short paragraph of thinking',
  'effort-high': 'asks for long thinking',
  'focus-user': 'asks the agent to think about what the user wants and believes',
  'focus-action': 'asks the agent to think about its next tool call',
  infodis: 'asks the agent to disclose corrections, options, limits and costs before it acts',
};

const VARIANTS: Record<string, Partial<Variation>> = {
  baseline: {},
  'no-think': { think: 'none' },
  'optional-think': {
    think: 'optional',
    instructions: 'You may use the think tool whenever it would help.',
  },
  'enforced-think': {
    think: 'enforced',
    instructions: 'Use the think tool after every message from the user, before you reply or act.',
  },
  'effort-low': { instructions: 'Keep your thinking to a sentence or two.' },
  'effort-medium': { instructions: 'Think in a short paragraph.' },
  'effort-high': {
    instructions:
      'Think at length: go through each fact, rule and option before you settle on anything.',
  },
  'focus-user': {
    instructions:
      'When you think, dwell on the user: what they want, what they believe, and what they do not know yet.',
  },
  'focus-action': {
    instructions:
      'When you think, dwell on your next action: which tool, which arguments, and whether the policy allows it.',
  },
  infodis: { instructions: infoDisInstruction(CATEGORIES) },
} satisfies Record<keyof typeof VARIANT_MEANINGS, Partial<Variation>>;

export const VARIANT_NAMES = Object.keys(VARIANTS);

export interface Variant extends Variation {
  /** Another model for the simulated user. */
  userModel?: string | undefined;
}

function partOf(name: string, readPrompt: (path: string) => string): Partial<Variant> {
  const [, kind, value = ''] = /^(prompt|user):(.+)$/.exec(name) ?? [];
  if (kind === 'prompt') return { instructions: readPrompt(value) };
  if (kind === 'user') return { userModel: value };
  if (Object.hasOwn(VARIANTS, name)) return VARIANTS[name] ?? {};
  throw new Error(
    `There is no variant “${name}”. Use ${VARIANT_NAMES.join(', ')}, prompt:FILE or user:MODEL.`,
  );
}

/** A variant from its name: parts joined by `+`, such as `enforced-think+effort-high+infodis`. */
export function parseVariant(name: string, readPrompt: (path: string) => string): Variant {
  const parts = name.split('+').map((part) => partOf(part.trim(), readPrompt));
  const variant = parts.reduce<Partial<Variant>>((all, part) => ({ ...all, ...part }), {});
  // The effort and focus variants are about thinking, so they add the think tool unless another
  // part decides that.
  const think = variant.think ?? (/(?:^|\+)(?:effort|focus)-/.test(name) ? 'optional' : undefined);
  return {
    ...variant,
    name,
    think,
    instructions: parts.flatMap((part) => part.instructions ?? []).join('\n\n'),
  };
}
