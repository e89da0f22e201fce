import { createBirpc } from 'birpc';
import { LRUCache } from 'lru-cache';
import type { RunAnalysis, RunContent } from '../api/queries/views';
import type { RunAddress } from '../transcript/refs';
import { CHANNEL_OPTIONS, type Host, type View } from './protocol';

interface VsCodeApi {
  postMessage(message: unknown): void;
  getState(): Record<string, unknown> | undefined;
  setState(state: Record<string, unknown>): void;
}

declare function acquireVsCodeApi(): VsCodeApi;

export const vscode = acquireVsCodeApi();

/** The view's side of the protocol. The app fills it in once it is mounted. */
export const view: View = {
  reveal: () => undefined,
  refresh: () => undefined,
  stepToFinding: () => undefined,
};

export const host = createBirpc<Host, View>(view, {
  ...CHANNEL_OPTIONS,
  post: (message) => vscode.postMessage(message),
  on: (listener) => window.addEventListener('message', ({ data }) => listener(data)),
});

async function unpacked<Value>(packed: Promise<string>): Promise<Value> {
  const binary = atob(await packed);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  return (await new Response(json).json()) as Value;
}

/** A long run takes a while to send, so the latest few that were shown are kept. */
const RUNS_KEPT = 4;
const contents = new LRUCache<string, Promise<RunContent>>({ max: RUNS_KEPT });
const analyses = new LRUCache<string, Promise<RunAnalysis>>({ max: RUNS_KEPT });

/** Call this whenever the log or a label changes. */
export function forgetRuns(): void {
  contents.clear();
  analyses.clear();
}

function kept<Value>(
  cache: LRUCache<string, Promise<Value>>,
  { log, run, rollout }: RunAddress,
  request: () => Promise<string>,
): Promise<Value> {
  const key = JSON.stringify([log, run, rollout]);
  const value = cache.get(key) ?? unpacked<Value>(request());
  cache.set(key, value);
  value.catch(() => cache.delete(key));
  return value;
}

export function contentOf(address: RunAddress): Promise<RunContent> {
  return kept(contents, address, () => host.packedContent(address));
}

export function analysisOf(address: RunAddress): Promise<RunAnalysis> {
  return kept(analyses, address, () => host.packedAnalysis(address));
}
