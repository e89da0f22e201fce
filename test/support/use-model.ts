import { onTestFinished } from 'vitest';
import { askForJson } from '../../src/models/ask-for-json';
import type { ChatModel } from '../../src/models/chat-model';
import { OpenAiModel } from '../../src/models/openai-model';
import type { Scanner } from '../../src/scanners/scanner';
import type { Run } from '../../src/transcript/run';
import { startModelServer, type Answer, type WireRequest } from './model-server';

export const never = new AbortController().signal;

/** A model for one test, which gives the answers in turn and then repeats the last. */
export async function useModel(
  script: Answer[] | ((request: WireRequest) => Answer | Promise<Answer>),
  key?: string,
) {
  const server = await startModelServer(
    Array.isArray(script)
      ? () => script[Math.min(server.requests.length, script.length) - 1]
      : script,
  );
  onTestFinished(() => server.stop());
  return { server, model: new OpenAiModel('scripted', { url: new URL(server.url), key }) };
}

/** What a scanner gives for a run when it asks this model. */
export async function scanWith<Result>(scanner: Scanner<Result>, run: Run, model: ChatModel) {
  return scanner.scan(run, { ask: (question) => askForJson(model, question, never) });
}
