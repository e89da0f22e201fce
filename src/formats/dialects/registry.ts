import { isJsonObject, type Json, type JsonObject } from '../../transcript/json';
import { adk } from './adk';
import type { Dialect } from './dialect';
import { gemini } from './gemini';
import { langChain } from './langchain';
import { pydanticAi } from './pydantic-ai';
import { shareGpt } from './sharegpt';
import { vercelAi } from './vercel-ai';

/** The first dialect that recognises one of a list's messages reads the list. */
export const DIALECTS: readonly Dialect[] = [
  adk,
  pydanticAi,
  vercelAi,
  gemini,
  langChain,
  shareGpt,
];

/** Most logs hold only such messages, and no dialect need be tried on them. */
function isPlainChat({ role, parts, toolInvocations }: JsonObject): boolean {
  return typeof role === 'string' && !parts && !toolInvocations;
}

export function dialectOf(messages: readonly Json[]): Dialect | undefined {
  const others = messages.filter(isJsonObject).filter((message) => !isPlainChat(message));
  return DIALECTS.find((dialect) => others.some((message) => dialect.recognises(message)));
}
