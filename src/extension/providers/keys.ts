import type * as vscode from 'vscode';
import { endpointFromEnvironment } from '../../api';
import type { Endpoint } from '../../models/endpoint';

function addressOf(url: URL): string {
  return url.href.replace(/\/+$/, '');
}

/**
 * Each key is stored under its endpoint's address, so that it is never sent to another endpoint.
 */
export class Keys {
  constructor(private readonly secrets: vscode.SecretStorage) {}

  async endpointAt(url: URL): Promise<Endpoint> {
    const stored = await this.secrets.get(addressOf(url));
    if (stored) return { url, key: stored };
    const inherited = endpointFromEnvironment();
    return { url, key: addressOf(inherited.url) === addressOf(url) ? inherited.key : undefined };
  }

  async store({ url, key }: Endpoint): Promise<void> {
    if (key) await this.secrets.store(addressOf(url), key);
  }
}
