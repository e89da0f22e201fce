import { LRUCache } from 'lru-cache';
import type { RunAnalysis } from '../api/queries/views';
import type { Highlights } from '../api/workers/log-set';
import type { RunAddress } from '../transcript/refs';
import type { Run } from '../transcript/run';
import { host } from './host';

/** A long run takes a while to send, so the latest few that were asked for are kept. */
const RUNS_KEPT = 6;

async function unpacked<Value>(packed: Promise<string>): Promise<Value> {
  const binary = atob(await packed);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  return (await new Response(json).json()) as Value;
}

class CacheByRun<Value> {
  private readonly values = new LRUCache<string, Promise<Value>>({ max: RUNS_KEPT });

  constructor(private readonly request: (address: RunAddress) => Promise<string>) {}

  get(address: RunAddress): Promise<Value> {
    const key = JSON.stringify([address.log, address.run, address.rollout]);
    const value = this.values.get(key) ?? unpacked<Value>(this.request(address));
    this.values.set(key, value);
    value.catch(() => this.values.delete(key));
    return value;
  }

  clear(): void {
    this.values.clear();
  }
}

export const runCache = new CacheByRun<Run>((address) => host.packedRun(address));
export const highlightCache = new CacheByRun<Highlights>((address) =>
  host.packedHighlights(address),
);
export const analysisCache = new CacheByRun<RunAnalysis>((address) => host.packedAnalysis(address));

/** Call this whenever the log or a label changes. */
export function forgetRuns(): void {
  for (const cache of [runCache, highlightCache, analysisCache]) cache.clear();
}
