import { HttpProxyAgent } from 'http-proxy-agent';
import { HttpsProxyAgent } from 'https-proxy-agent';
import nodeFetch from 'node-fetch';
import type { Agent } from 'node:http';
import { getProxyForUrl } from 'proxy-from-env';
import { tryParseJson } from '../transcript/json';
import { isLoopback, type Endpoint } from './endpoint';
import { failureIn } from './provider-error';

/**
 * The proxy that the environment names for a URL. Loopback addresses never use one, because the
 * user is told that those requests stay on this machine.
 */
export function proxyFor(url: URL): string | undefined {
  return isLoopback(url) ? undefined : getProxyForUrl(url.href) || undefined;
}

export function agentFor(url: URL): Agent | undefined {
  const proxy = proxyFor(url);
  if (proxy === undefined) return undefined;
  return url.protocol === 'https:' ? new HttpsProxyAgent(proxy) : new HttpProxyAgent(proxy);
}

/**
 * A `fetch` for the OpenAI client, which gives every failure in OpenAI's form.
 *
 * Node's own `fetch` gives up after 300 seconds, and VS Code discards the option that lifts that
 * limit. This one uses Node's `http` module, which has no limit and takes VS Code's proxy settings.
 */
export function fetchFor({ url, key }: Endpoint): typeof fetch {
  const agent = agentFor(url);
  return async (address, { method, body, signal } = {}) => {
    const response = await nodeFetch(address as string, {
      method,
      body: body as string | undefined,
      signal,
      agent,
      // The client's own headers are dropped, because they would send OpenAI account details from
      // the environment to any endpoint.
      headers: {
        'content-type': 'application/json',
        ...(key && { authorization: `Bearer ${key}` }),
      },
      // A redirect would take the log somewhere that the user did not agree to.
      redirect: 'error',
    });
    const text = await response.text();
    const headers = [...response.headers];
    const failure = failureIn(response.status, tryParseJson(text) ?? text);
    if (!failure) return new Response(text, { headers });
    return Response.json({ error: failure }, { status: failure.status, headers });
  };
}
