import fetch, { FetchError } from 'node-fetch';
import { agentFor } from '../../models/http';
import { tryParseJson, type Json } from '../../transcript/json';
import { AgentError } from './agent';
import { badAnswer, LARGEST_ANSWER, LARGEST_ANSWER_MB, type Connection } from './exchange';

const UNREACHABLE = /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH)$|CERT/;

/** A connection to the user's agent at an HTTP address. All rollouts share it. */
export class HttpConnection implements Connection {
  private wasReached = false;

  constructor(private readonly url: URL) {}

  /** A failed request is never sent again, because the agent's tools may already have acted. */
  async ask(request: string, signal: AbortSignal): Promise<Json> {
    const { status, text } = await this.post(request, signal);
    if (status >= 500) throw new AgentError('agent-crash', `It answered HTTP ${status}: ${text}`);
    if (status >= 400) throw badAnswer(`It answered HTTP ${status}. Check its address`, text);
    if (status >= 300)
      throw new AgentError(
        'agent-bad-answer',
        'It redirected the request. Give its final address.',
      );
    const answer = tryParseJson(text.trim());
    if (answer === undefined) throw badAnswer('The answer is not JSON', text || 'nothing');
    return answer;
  }

  explainSilence(waited: string): AgentError {
    return new AgentError('agent-timeout', waited);
  }

  errorOutput(): string {
    return '';
  }

  close(): Promise<void> {
    return Promise.resolve();
  }

  private async post(body: string, signal: AbortSignal): Promise<{ status: number; text: string }> {
    try {
      const response = await fetch(this.url, {
        method: 'POST',
        // No key is sent. Untold's keys belong to the model's endpoint. A connection is not reused,
        // since one that the server has just closed would look like a crash.
        headers: { 'content-type': 'application/json', connection: 'close' },
        body,
        signal,
        agent: agentFor(this.url),
        // A redirect would take the log somewhere that the user did not agree to.
        redirect: 'manual',
        size: LARGEST_ANSWER,
      });
      this.wasReached = true;
      return { status: response.status, text: await response.text() };
    } catch (error) {
      signal.throwIfAborted();
      throw this.failureOf(error);
    }
  }

  /**
   * The original error's message is not used, because it has the full URL, which may contain a key.
   */
  private failureOf(error: unknown): Error {
    if (error instanceof FetchError && error.type === 'max-size')
      return new AgentError('agent-bad-answer', `The answer is over ${LARGEST_ANSWER_MB} MB.`);
    const { code = 'no reason given' } = error as NodeJS.ErrnoException;
    if (!this.wasReached && UNREACHABLE.test(code))
      return new Error(
        `Your agent cannot be reached at ${this.url.origin} (${code}). Check that it is running and that its address is right.`,
      );
    this.wasReached = true;
    return new AgentError('agent-crash', `The connection failed (${code}). Read the agent's log.`);
  }
}
