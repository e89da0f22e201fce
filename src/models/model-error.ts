import { excerpt } from '../transcript/text';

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
    super(`${who} ${what} (${excerpt(detail, 240)}). ${advice}`);
    this.stopsAll = stopsAll;
  }
}

/** Whether an error concerns one request only, so that other work may go on. */
export function isLocalFault(error: unknown): error is ModelError {
  return error instanceof ModelError && !error.stopsAll;
}

export function hasFault(error: unknown, fault: ModelFault): error is ModelError {
  return error instanceof ModelError && error.fault === fault;
}

/** The fault that a server's error text names, where its status alone would not show it. */
export function faultInText(text: string): ModelFault | undefined {
  if (/context[ _](?:length|size|window)|prompt is too long|maximum model length/i.test(text))
    return 'context';
  return /content[ _](?:filter|policy|management)/i.test(text) ? 'refusal' : undefined;
}
