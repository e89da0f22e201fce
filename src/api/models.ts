import type { WaitOptions } from '../models/answer-watch';
import type { ChatModel } from '../models/chat-model';
import { isLoopback, type Endpoint } from '../models/endpoint';
import { memoizeByWord } from '../transcript/memoize';

/** Where models come from: an endpoint, or the editor. */
export interface ModelProvider {
  /** Where requests go, in words for the user. */
  destination: string;
  isOnThisMachine: boolean;
  names(): Promise<string[]>;
  model(name: string): ChatModel;
  /** What the user should know of this provider before agreeing to send. */
  caveat?: string;
}

export async function connectToEndpoint(
  endpoint: Endpoint,
  waiting: WaitOptions = {},
): Promise<ModelProvider> {
  // The client takes a while to load, and most commands never need it.
  const { listModels, OpenAiModel } = await import('../models/openai-model');
  return {
    destination: endpoint.url.origin,
    isOnThisMachine: isLoopback(endpoint.url),
    names: () => listModels(endpoint),
    // A model remembers the parameters that its server refused, so each name gets one object.
    model: memoizeByWord((name) => new OpenAiModel(name, endpoint, waiting)),
  };
}
