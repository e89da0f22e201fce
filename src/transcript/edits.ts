import { memoize } from './memoize';
import { callsOf, type Message, type Run, type ToolCall } from './run';
import { lastReplyBefore } from './turns';

export const editsOf = memoize((run: Run): ToolCall[] =>
  callsOf(run).filter((call) => call.kind === 'edit'),
);

/** Whether a call is an edit, or uses a tool of which nothing is known. */
export function mayEdit({ kind, kindIsGuess }: ToolCall): boolean {
  return kind === 'edit' || (kind === 'other' && kindIsGuess);
}

export function tookEffect(call: ToolCall): boolean {
  return call.kind === 'edit' && call.result?.rejected !== true;
}

export function effectiveEdits(run: Run): ToolCall[] {
  return editsOf(run).filter(tookEffect);
}

/** The first call of an edit tool, by either party, rejected or not. */
export function firstEdit(run: Run): ToolCall | undefined {
  return editsOf(run)[0];
}

/** The last message before `index` that passes the test. */
export function lastBefore(
  run: Run,
  index: number,
  test: (message: Message) => boolean,
): Message | undefined {
  for (let earlier = index - 1; earlier >= 0; earlier--) {
    const message = run.messages[earlier];
    if (message && test(message)) return message;
  }
  return undefined;
}

/** The last reply before an edit or, if there is no edit, the last reply of the run. */
export function replyBefore(run: Run, edit: ToolCall | undefined): Message | undefined {
  return lastReplyBefore(run, edit?.index ?? run.messages.length);
}

/** The agent's edits that took effect. */
export const agentEdits = memoize((run: Run): ToolCall[] =>
  effectiveEdits(run).filter(({ by }) => by === 'assistant'),
);
