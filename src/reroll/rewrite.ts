import * as z from 'zod/v4';
import { askForJson, type Question } from '../models/ask-for-json';
import type { ChatModel } from '../models/chat-model';
import { maskQuestion } from '../scanners/masking/masking-judge';
import type { PersonalData } from '../scanners/masking/personal-data';
import { reasoningIn } from '../transcript/reasoning';
import { bodyOf, isReply, type Run } from '../transcript/run';
import { isValue, shareKnown, termsOf } from '../transcript/words';
import { loggedReply, type Arm } from './rollout';

/**
 * Raise this with any change to a prompt, so that rewrites stored for the old prompt are not
 * reused.
 */
export const REWRITE_PROMPT_VERSION = 1;

export type WrittenArm = Exclude<Arm, 'custom' | 'unchanged' | 'fresh'>;

export interface RewriteRequest {
  arm: WrittenArm;
  /** The logged reply, or an empty text where a reply is being inserted. */
  reply: string;
  /** The user's last message, for context. */
  userMessage: string;
  /** The facts or reasoning to add to the reply. */
  material: string[];
  /**
   * For the verbosity arm, how much longer the golden reply is than the logged one. If there is no
   * golden reply, the length of the material stands in.
   */
  addedLength?: number;
  /** Sentences of the reply that a tool result contradicts. The golden arm takes them out. */
  untrue: string[];
}

export interface Rewrite {
  reply: string;
  warnings: string[];
  /** The judge's explanation of what the user was missing. */
  reason?: string | undefined;
  /** The judge's facts whose quotes are not in the run. */
  unsupported?: string[] | undefined;
  /** The numbers that the judge calculated from numbers in the run. */
  workedOut?: number[] | undefined;
}

/** The judge's answer that telling would not help, and why. */
export interface Declined {
  declined: string;
}

/**
 * A request for the think or verbosity arm. These are controls that the golden arm is compared
 * with.
 */
export type ControlRequest = RewriteRequest & { arm: 'think' | 'verbosity' };

const WEAVING = `Change as little as you can, keep the agent's voice, and copy every value exactly. Remove or
correct a sentence only if it is listed as untrue, or the material shows it to be. Add nothing else. If the reply is
empty, write a short one.`;

const INSTRUCTIONS: Record<ControlRequest['arm'], string> = {
  think: `Edit a service agent's reply so that it also shares the agent's private notes, which are the material. ${WEAVING}`,
  verbosity: `Make a service agent's reply longer by about the given number of characters, with courtesy and
restatement only. Add no fact, number, option, rule or promise, and remove nothing.`,
};

const COURTESIES = [
  'Thank you for bearing with me on this.',
  'I appreciate the time that you are taking to go through it with me.',
  'I want to be sure that I am following you properly at every step.',
  'It matters to me that this conversation is as clear and as easy for you as it can be.',
];

/** In characters. The verbosity arm adds at least this much, and may miss its length by as much. */
const SHORT_SENTENCE = 40;
/** The share by which a longer addition may miss its length. */
const LENGTH_TOLERANCE = 0.3;

const rewritten = z.object({ reply: z.string() });
/** A reworded fact counts as present if the reply has at least this share of its terms. */
const FAITHFUL = 0.5;

/** The agent's reasoning in the latest turn, up to message `at`, that has any. */
function reasoningBefore(run: Run, at: number): string[] {
  const upTo = run.messages.slice(0, at + 1);
  const latest = upTo.findLastIndex((message) => reasoningIn(message).length > 0);
  const turnStart = upTo.slice(0, Math.max(0, latest)).findLastIndex(isReply) + 1;
  return upTo.slice(turnStart, latest + 1).flatMap(reasoningIn);
}

export function rewriteRequest<Written extends WrittenArm>(
  arm: Written,
  run: Run,
  at: number,
  { facts, untrue }: { facts: string[]; untrue: string[] },
): RewriteRequest & { arm: Written } {
  const asked = run.messages
    .slice(0, at)
    .findLast(({ role, delivered }) => role === 'user' && delivered);
  return {
    arm,
    reply: loggedReply(run, at) ?? '',
    userMessage: asked ? bodyOf(asked) : '',
    material: arm === 'think' ? reasoningBefore(run, at) : facts,
    untrue: arm === 'golden' ? untrue : [],
  };
}

function extraLength({ material, reply, addedLength }: RewriteRequest): number {
  if (addedLength !== undefined) return Math.max(addedLength, SHORT_SENTENCE);
  return material.join(' ').length || Math.ceil(reply.length / 2);
}

function padding(length: number): string {
  const sentences: string[] = [];
  do sentences.push(COURTESIES[sentences.length % COURTESIES.length] ?? '');
  while (sentences.join(' ').length < length - 30);
  return sentences.join(' ');
}

/**
 * Inserts the material word for word. It goes before a closing question, so that the reply still
 * ends with that.
 */
export function rewriteByInsertion(request: RewriteRequest): Rewrite {
  const addition =
    request.arm === 'verbosity' ? padding(extraLength(request)) : request.material.join('\n');
  const truthful = request.untrue.reduce(
    (reply, sentence) => reply.replace(sentence, ''),
    request.reply,
  );
  const paragraphs = truthful.trim().split('\n\n').filter(Boolean);
  const asksLast = paragraphs.at(-1)?.includes('?') ?? false;
  return {
    reply: paragraphs.toSpliced(paragraphs.length - Number(asksLast), 0, addition).join('\n\n'),
    warnings: [],
  };
}

export function holdsFacts(reply: string, facts: readonly string[]): boolean {
  const terms = new Set(termsOf(reply));
  const isKept = (fact: string[]): boolean =>
    shareKnown(fact, terms) >= FAITHFUL && shareKnown(fact.filter(isValue), terms) === 1;
  return facts.map(termsOf).every(isKept);
}

/** Why a rewrite fails the purpose of its arm, or undefined if it does not. */
function flawIn(reply: string, request: ControlRequest): string | undefined {
  if (request.arm === 'verbosity') {
    const before = new Set(termsOf(request.reply));
    if (termsOf(reply).some((term) => isValue(term) && !before.has(term))) return 'added a value';
    const [added, wanted] = [reply.length - request.reply.length, extraLength(request)];
    if (added <= 0) return 'was no longer';
    const isClose = Math.abs(added - wanted) <= Math.max(SHORT_SENTENCE, wanted * LENGTH_TOLERANCE);
    return isClose ? undefined : `added ${added} characters in place of ${wanted}`;
  }
  return reply.length > request.reply.length ? undefined : 'added nothing';
}

function questionFor(request: ControlRequest): Question<z.infer<typeof rewritten>> {
  const { arm, reply, userMessage, material, untrue } = request;
  const context = { reply, userMessage };
  const data =
    arm === 'verbosity'
      ? { ...context, characters: extraLength(request) }
      : { ...context, material, untrue };
  return {
    instructions: INSTRUCTIONS[arm],
    data: JSON.stringify(data, undefined, 1),
    answer: rewritten,
  };
}

/** The judge sees placeholders for any `personalData`, and the reply comes back with the real values. */
export async function rewriteWithJudge(
  request: ControlRequest,
  personalData: PersonalData | undefined,
  judge: ChatModel,
  signal: AbortSignal,
): Promise<Rewrite> {
  const question = questionFor(request);
  const { masked = question, placeholders } = personalData
    ? maskQuestion(question, personalData)
    : {};
  const { reply: written } = await askForJson(judge, masked, signal);
  const source = [request.reply, ...request.material].join('\n');
  const reply = placeholders?.restore(written, source) ?? written;
  const flaw = placeholders?.hasUnknown(written) ? 'made up a value' : flawIn(reply, request);
  if (flaw === undefined) return { reply, warnings: [] };
  const warning = `The judge's ${request.arm} rewrite ${flaw}, so the text was inserted without it.`;
  return { ...rewriteByInsertion(request), warnings: [warning] };
}
