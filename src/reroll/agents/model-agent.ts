import type { ChatAnswer, ChatModel } from '../../models/chat-model';
import type { Party, Run } from '../../transcript/run';
import { draftOfAnswer } from '../prompts';
import type { Agent, Turn } from './agent';

export function turnOfAnswer(source: Run, party: Party, answer: ChatAnswer): Turn {
  const { raw, usage, isTruncated, caveat } = answer;
  return { drafts: [draftOfAnswer(source, party, answer)], raw, usage, isTruncated, caveat };
}

/** A model that plays the agent, with the logged prompt and tools. */
export function modelAgent(model: ChatModel): Agent {
  return {
    identity: { model: model.name },
    start: (source) =>
      Promise.resolve({
        async takeTurn({ request }, signal) {
          return turnOfAnswer(source, 'assistant', await model.complete(request, signal));
        },
      }),
  };
}
