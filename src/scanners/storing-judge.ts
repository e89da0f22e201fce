import { askForJson, type Question } from '../models/ask-for-json';
import type { ChatModel } from '../models/chat-model';
import { hasFault, ModelError } from '../models/model-error';
import { contentKey, Store } from '../store/store';
import type { Judge, Scanner } from './scanner';
import { JUDGE_ANSWERS } from './stored-results';

/** Where a judge's new answers come from: an endpoint, or a batch file. */
export interface AnswerSource {
  model: string;
  /**
   * If true, a refusal of a request as too long is stored, since asking again would take another
   * batch.
   */
  isBatch: boolean;
  answer<Answer>(question: Question<Answer>, request: string): Promise<Answer>;
}

/**
 * An id that is stable for the same question about the same run. Batch files use it as `custom_id`.
 */
function requestId(
  runKey: string,
  scanner: Scanner,
  model: string,
  question: Question<unknown>,
): string {
  const asked = [scanner.id, scanner.version, model, question.instructions, question.data];
  return `${runKey}-${contentKey(asked).slice(0, 16)}`;
}

/** Whether any of these logs has a stored answer to the request. */
export function isAnswered(logs: readonly string[], request: string): boolean {
  const runKey = /^([\da-f]{32})-/.exec(request)?.[1];
  if (runKey === undefined) return false;
  return logs.some((log) =>
    new Store(log).read(JUDGE_ANSWERS, runKey).values.some((each) => each.request === request),
  );
}

export interface StoringJudge extends Judge {
  /** Whether `ask` would answer from the store, and send nothing. */
  hasAnswer(question: Question<unknown>): boolean;
}

/** A judge that stores nothing, for callers that store the result themselves. */
export function directJudge(model: ChatModel, signal: AbortSignal): StoringJudge {
  return { hasAnswer: () => false, ask: (question) => askForJson(model, question, signal) };
}

/** A judge for one scan, which stores each answer as it arrives and never asks for one twice. */
export function storingJudge(
  source: AnswerSource,
  scanner: Scanner,
  store: Store,
  runKey: string,
): StoringJudge {
  const stored = store.read(JUDGE_ANSWERS, runKey).values;
  return {
    hasAnswer(question) {
      const request = requestId(runKey, scanner, source.model, question);
      const known = stored.find((each) => each.request === request);
      return question.answer.safeParse(known?.answer).success;
    },
    async ask(question) {
      const request = requestId(runKey, scanner, source.model, question);
      const known = stored.find((each) => each.request === request);
      if (known?.isTooLong && source.isBatch)
        throw new ModelError('context', source.model, 'the batch service refused it');
      const parsed = question.answer.safeParse(known?.answer);
      if (parsed.success) return parsed.data;

      try {
        const answer = await source.answer(question, request);
        await store.write(JUDGE_ANSWERS, runKey, request, { request, answer });
        return answer;
      } catch (error) {
        if (source.isBatch && hasFault(error, 'context'))
          await store.write(JUDGE_ANSWERS, runKey, request, { request, isTooLong: true });
        throw error;
      }
    },
  };
}
