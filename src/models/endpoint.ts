export const OPENAI_URL = 'https://api.openai.com/v1';

export interface Endpoint {
  url: URL;
  key: string | undefined;
}

/** Parses the address of an API, and throws with the reason if it is not valid. */
export function parseEndpointUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw new Error(
      'The endpoint must be an http or https address, such as http://localhost:8080/v1.',
    );
  }
  if (url.username || url.password) {
    throw new Error('The endpoint must not hold a password. Give the key separately.');
  }
  return url;
}

export function isLoopback({ hostname }: URL): boolean {
  return hostname === 'localhost' || hostname === '[::1]' || /^127(?:\.\d+){3}$/.test(hostname);
}

/** The endpoint that the environment names, with the key that the environment gives for it. */
export function endpointFromEnvironment(): Endpoint {
  const { OPENAI_BASE_URL: address = '', OPENAI_API_KEY: key = '' } = process.env;
  return { url: parseEndpointUrl(address.trim() || OPENAI_URL), key: key.trim() || undefined };
}
