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

/** Most logs hold only plain chat messages, and no dialect need be tried on those. */
function needsDialect(message: Json): message is JsonObject {
  if (!isJsonObject(message)) return false;
  return typeof message.role !== 'string' || Boolean(message.parts ?? message.toolInvocations);
}

export function dialectOf(messages: readonly Json[]): Dialect | undefined {
  const others = messages.filter(needsDialect);
  if (others.length === 0) return undefined;
  return DIALECTS.find((dialect) => others.some((message) => dialect.recognises(message)));
}
