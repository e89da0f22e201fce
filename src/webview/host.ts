import { createBirpc } from 'birpc';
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
