import { createBirpc } from 'birpc';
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
  const bytes = new Uint8Array(binary.length).map((_, position) => binary.charCodeAt(position));
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  return (await new Response(json).json()) as Value;
}

export function contentOf(address: RunAddress): Promise<RunContent> {
  return unpacked(host.packedContent(address));
}

export function analysisOf(address: RunAddress): Promise<RunAnalysis> {
  return unpacked(host.packedAnalysis(address));
}
