import { APIConnectionError, APIError } from 'openai';
import { messageOf } from '../transcript/text';
import type { Endpoint } from './endpoint';
import { faultInText, ModelError, type ModelFault } from './model-error';

const FAULT_OF_STATUS: Record<number, ModelFault> = {
  401: 'key',
  402: 'credit',
  403: 'key',
  404: 'not-found',
  405: 'not-chat',
  407: 'unreachable',
  413: 'context',
  429: 'rate-limit',
};

export function faultOf(error: unknown): ModelFault {
  if (error instanceof APIConnectionError) return 'unreachable';
  if (!(error instanceof APIError)) return 'not-chat';
  const text = `${error.code ?? ''} ${error.message}`;
  return faultInText(text) ?? FAULT_OF_STATUS[error.status as number] ?? 'failure';
}

function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause ? rootCause(error.cause) : error;
}

/** Some servers repeat the key that they reject. */
function withoutKey(text: string, { key }: Endpoint): string {
  return key ? text.replaceAll(key, '[key]') : text;
}

export function toModelError(error: unknown, endpoint: Endpoint): ModelError {
  const detail = messageOf(rootCause(error)) || 'connection failed';
  return new ModelError(faultOf(error), endpoint.url.host, withoutKey(detail, endpoint));
}
