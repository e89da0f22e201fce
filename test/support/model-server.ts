import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface WireRequest {
  model: string;
  messages: { role: string; content: string | null; tool_calls?: unknown[] }[];
  tools?: { function: { name: string } }[];
  [parameter: string]: unknown;
}

export interface Answer {
  status?: number;
  headers?: Record<string, string>;
  body: unknown;
}

export function says(content: string | object, extra = {}, finish_reason = 'stop'): Answer {
  const message = {
    role: 'assistant',
    content: typeof content === 'string' ? content : JSON.stringify(content),
    ...extra,
  };
  return {
    body: {
      choices: [{ message, finish_reason }],
      usage: { prompt_tokens: 100, completion_tokens: 10 },
    },
  };
}

export function calls(name: string, values: object): Answer {
  const call = {
    id: 'scripted',
    type: 'function',
    function: { name, arguments: JSON.stringify(values) },
  };
  return says('', { content: null, tool_calls: [call] }, 'tool_calls');
}

export function fails(status: number, message: string): Answer {
  return { status, headers: { 'retry-after-ms': '1' }, body: { error: { message } } };
}

/** A scripted OpenAI-compatible server on the loopback interface. */
export async function startModelServer(script: (request: WireRequest) => Answer | Promise<Answer>) {
  const requests: WireRequest[] = [];
  const paths: string[] = [];
  const headers: Record<string, unknown>[] = [];
  const server = createServer(async (incoming, response) => {
    let answer: Answer = { body: { data: [{ id: 'scripted' }] } };
    if (incoming.method === 'POST') {
      const request = JSON.parse(await text(incoming));
      requests.push(request);
      paths.push(incoming.url!);
      headers.push(incoming.headers);
      answer = await model.script(request);
    }
    response.writeHead(answer.status ?? 200, {
      'content-type': 'application/json',
      ...answer.headers,
    });
    response.end(JSON.stringify(answer.body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const model = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    script,
    requests,
    paths,
    headers,
    async stop() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return model;
}

export type ModelServer = Awaited<ReturnType<typeof startModelServer>>;
