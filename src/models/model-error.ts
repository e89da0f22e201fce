import { counted, excerpt } from '../transcript/text';
import type { Usage } from './chat-model';

const TIMEOUT_ADVICE =
  'To wait longer, set UNTOLD_REQUEST_TIMEOUT, or untold.requestTimeout in VS Code, to a number of seconds.';

/** `stopsAll` marks the faults that every further request would meet too. */
const FAULTS = {
  key: { stopsAll: true, what: 'did not accept the key', advice: 'Set a key that is valid there.' },
  permission: {
    stopsAll: true,
    what: 'cannot be used',
    advice: 'Allow Untold to use it, or choose another model.',
  },
  unreachable: {
    stopsAll: true,
    what: 'cannot be reached',
    advice: 'Check that the server is running and that its address is right.',
  },
  silent: {
    stopsAll: true,
    what: 'has never answered',
    advice: `Check the server, its address and any proxy. ${TIMEOUT_ADVICE}`,
  },
  credit: {
    stopsAll: true,
    what: 'has no credit or quota left for you',
    advice: 'Add credit or choose another model, then run this again.',
  },
  'not-found': {
    stopsAll: true,
    what: 'does not know the model or the path',
    advice: 'Check the model name, and the address, which usually ends in /v1.',
  },
  'rate-limit': {
    stopsAll: true,
    what: 'is limiting requests',
    advice: 'Wait, lower the concurrency or check your quota, then run this again.',
  },
  'not-chat': {
    stopsAll: true,
    what: 'did not answer as an OpenAI-compatible API',
    advice: 'Check the address, which usually ends in /v1.',
  },
  refusal: { stopsAll: false, what: 'refused to answer', advice: 'Try another model.' },
  context: {
    stopsAll: false,
    what: 'has no room for this conversation',
    advice: 'Use a model or a server with a longer context.',
  },
  timeout: { stopsAll: false, what: 'did not answer in time', advice: TIMEOUT_ADVICE },
  format: {
    stopsAll: false,
    what: 'did not answer in the format asked for',
    advice: 'Try a more capable model.',
  },
  failure: { stopsAll: false, what: 'failed', advice: "Try again, or read the server's log." },
};

export type ModelFault = keyof typeof FAULTS;

export class ModelError extends Error {
  readonly stopsAll: boolean;

  /** @param who The endpoint or the model at fault. */
  constructor(
    readonly fault: ModelFault,
    who: string,
    readonly detail: string,
  ) {
    const { stopsAll, what, advice } = FAULTS[fault];
    super(`${who} ${what} (${excerpt(detail, 500)}). ${advice}`);
    this.stopsAll = stopsAll;
  }
}

/** An answer to a prompt that the server cut short. It is not used, but it is billed. */
export class CutPrompt extends ModelError {
  constructor(
    model: string,
    tokensRead: number,
    readonly usage: Usage,
  ) {
    const detail = `the server cut the prompt to ${counted(tokensRead, 'token')}, so its answer is not used; in Ollama, raise OLLAMA_CONTEXT_LENGTH`;
    super('context', model, detail);
  }
}

/** Whether an error concerns one request only, so that other work may go on. */
export function isLocalFault(error: unknown): error is ModelError {
  return error instanceof ModelError && !error.stopsAll;
}

export function hasFault(error: unknown, fault: ModelFault): error is ModelError {
  return error instanceof ModelError && error.fault === fault;
}

const FAULT_WORDINGS: [ModelFault, RegExp][] = [
  ['credit', /insufficient_quota|credit balance is too low/i],
  ['key', /api key not valid|incorrect api key|pass a valid api key/i],
  ['context', /context[ _](?:length|size|window)|maximum (?:model|prompt) length|max_model_len/i],
  [
    'context',
    /(?:prompt|input) is too long|request too large|input token count.*exceeds|exceeds token limit/i,
  ],
  ['refusal', /content[ _](?:filter|policy|management)|moderation|flagged|guardrail/i],
];

/** The fault that a server's error text names, where its status alone would not show it. */
export function faultInText(text: string): ModelFault | undefined {
  return FAULT_WORDINGS.find(([, wording]) => wording.test(text))?.[0];
}
