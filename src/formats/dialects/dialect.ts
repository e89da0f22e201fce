import type { Json, JsonObject } from '../../transcript/json';

/** A framework's own way of writing messages. */
export interface Dialect {
  /** The format's name, as the user sees it. */
  name: string;
  recognises(message: JsonObject): boolean;
  /** The same conversation as chat messages. What the dialect does not recognise is left as it is. */
  toChat(messages: readonly JsonObject[]): Json[];
}
