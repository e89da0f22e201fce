import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import type { WaitOptions } from '../../src/models/answer-watch';
import { proxyFor } from '../../src/models/http';
import { OpenAiModel } from '../../src/models/openai-model';
import { says } from '../support/model-server';
import { never, useModel } from '../support/use-model';

const hello = { messages: [{ role: 'user' as const, text: 'Hello' }] };

async function serve(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

function modelAt(address: string, options?: WaitOptions) {
  return new OpenAiModel('scripted', { url: new URL(address), key: undefined }, options);
}

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

describe('waiting', () => {
  /** A request that the server holds until the test answers it, on a clock that the test moves. */
  async function heldRequest(listsModels: boolean, timeoutSeconds?: number, signal = never) {
    const { server, url } = await serve((request, response) => {
      if (request.method === 'GET' && listsModels)
        response.setHeader('connection', 'close').end('{}');
    });
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    const notices: string[] = [];
    const model = modelAt(url, { timeoutSeconds, onNotice: (text) => notices.push(text) });
    const outcome = model.complete(hello, signal).catch((error: unknown) => error);
    const [, response] = await once(server, 'request');
    const answer = () =>
      response.setHeader('content-type', 'application/json').end(JSON.stringify(says('Hi').body));
    return { model, outcome, notices, answer };
  }

  test('a server that responds to nothing is reported, and stops the work after a minute', async () => {
    const { outcome, notices } = await heldRequest(false);
    vi.advanceTimersByTime(15_000);
    expect(notices).toEqual([
      expect.stringMatching(/^No answer from scripted at 127.* 15 seconds/),
    ]);
    vi.advanceTimersByTime(45_000);
    expect(await outcome).toMatchObject({ fault: 'silent', stopsAll: true });
  });

  test('a slow model on a server that responds is waited for', async () => {
    const { outcome, answer } = await heldRequest(true);
    vi.advanceTimersByTime(15_000);
    const timers = vi.getTimerCount();
    // The list of models has come once its timer is cleared.
    while (vi.getTimerCount() >= timers) await new Promise(setImmediate);
    vi.advanceTimersByTime(3000_000);
    answer();
    expect(await outcome).toMatchObject({ text: 'Hi' });
  });

  test("the user's own timeout is waited out, and no longer", async () => {
    const slow = await heldRequest(false, 7200);
    vi.advanceTimersByTime(7199_000);
    slow.answer();
    expect(await slow.outcome).toMatchObject({ text: 'Hi' });

    const next = slow.model.complete(hello, never);
    vi.advanceTimersByTime(7200_000);
    await expect(next).rejects.toMatchObject({ fault: 'timeout', stopsAll: false });
  });

  test('a model that let a rollout run out of time without one answer is not asked again', async () => {
    const deadline = new AbortController();
    const { model, outcome } = await heldRequest(true, 7200, deadline.signal);
    vi.advanceTimersByTime(1200_000);
    deadline.abort(new DOMException('Time is up', 'TimeoutError'));
    await outcome;
    await expect(model.complete(hello, never)).rejects.toMatchObject({ fault: 'silent' });
  });
});

describe('proxies', () => {
  function setVariables(values: Record<string, string>) {
    for (const name of Object.keys(process.env))
      if (/proxy$/i.test(name)) vi.stubEnv(name, undefined);
    for (const [name, value] of Object.entries(values)) vi.stubEnv(name, value);
  }

  test('HTTP_PROXY carries the request', async () => {
    const { server: proxy } = await useModel([says('Hi')]);
    setVariables({ HTTP_PROXY: new URL(proxy.url).origin });
    expect((await modelAt('http://models.invalid/v1').complete(hello, never)).text).toBe('Hi');
    expect(proxy.paths).toEqual(['http://models.invalid/v1/chat/completions']);
  });

  test('HTTPS_PROXY is asked for a tunnel, and its refusal stops the work', async () => {
    const { server, url } = await serve(() => undefined);
    const tunnels: unknown[] = [];
    server.on('connect', (request, socket) => {
      tunnels.push(request.url);
      socket.end('HTTP/1.1 407 Proxy Authentication Required\r\ncontent-length: 0\r\n\r\n');
    });
    setVariables({ HTTPS_PROXY: url });
    await expect(modelAt('https://models.invalid/v1').complete(hello, never)).rejects.toMatchObject(
      {
        message: expect.stringContaining('407'),
        stopsAll: true,
      },
    );
    expect(tunnels).toEqual(['models.invalid:443']);
  });

  test('NO_PROXY and this machine are reached directly', () => {
    setVariables({ HTTP_PROXY: 'http://127.0.0.1:1', NO_PROXY: '.inside.invalid' });
    const hosts = ['models.invalid', 'models.inside.invalid', 'localhost:8080'];
    expect(hosts.map((host) => proxyFor(new URL(`http://${host}`)))).toEqual([
      'http://127.0.0.1:1',
      undefined,
      undefined,
    ]);
  });
});
