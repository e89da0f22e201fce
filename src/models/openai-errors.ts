import { APIConnectionError, APIConnectionTimeoutError, APIError } from 'openai';
import { messageOf } from '../transcript/text';
import type { Endpoint } from './endpoint';
import { faultInText, ModelError, type ModelFault } from './model-error';

const FAULT_OF_STATUS: Record<number, ModelFault> = {
  401: 'key',
  403: 'key',
  404: 'not-found',
  405: 'not-chat',
  429: 'rate-limit',
};

function faultOf(error: unknown): ModelFault {
  if (error instanceof APIConnectionTimeoutError) return 'failure';
  if (error instanceof APIConnectionError) return 'unreachable';
  if (!(error instanceof APIError)) return 'not-chat';
  const text = `${error.code ?? ''} ${error.message}`;
  return faultInText(text) ?? FAULT_OF_STATUS[error.status as number] ?? 'failure';
}

function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause ? rootCause(error.cause) : error;
}

export function toModelError(error: unknown, { url, key }: Endpoint): ModelError {
  const detail = messageOf(rootCause(error)) || 'connection failed';
  // Some servers repeat the key that they reject.
  return new ModelError(faultOf(error), url.host, key ? detail.replaceAll(key, '[key]') : detail);
}
