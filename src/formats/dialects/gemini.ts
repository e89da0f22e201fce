import { isJsonObject, type JsonObject } from '../../transcript/json';
import { listAt } from '../fields';
import type { Dialect } from './dialect';

function isContent({ parts }: JsonObject): boolean {
  return listAt(parts).some((part) => isJsonObject(part) && part.type === undefined);
}

/**
 * Gemini's `contents`, whose parts have no type. A message with no role is the user's, as it is in
 * the API.
 */
export const gemini: Dialect = {
  name: 'gemini',
  recognises: isContent,
  toChat: (messages) =>
    messages.map((message) =>
      isContent(message) && !message.role ? { ...message, role: 'user' } : message,
    ),
};
