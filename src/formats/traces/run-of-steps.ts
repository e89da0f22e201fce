import type { MessageDraft } from '../../transcript/conversation';
import { systemPrompt } from '../dialects/messages';
import type { RunDraft } from '../format';
import { couldBeOneCall, makesCalls } from './comparing';
import { ConversationBuilder } from './conversation-builder';
import { treeWithoutDoubles } from './nested-spans';
import { standInsAmong } from './stand-ins';
import type { ModelWork, Step, ToolWork } from './step';
import { Threads } from './threads';
import type { Tree } from './tree';

/**
 * Each step is compared with every tool that is still running, so their number is limited to keep
 * this fast.
 */
const MOST_RUNNING = 200;

/** Whether a span that is still running may record the same call, as a second tracer's does. */
function hasTwin({ call }: ToolWork, running: ReadonlySet<Step>): boolean {
  return [...running].some(({ tool }) => {
    if (!tool) return false;
    const idsDiffer = call.id !== undefined && (tool.call.id ?? call.id) !== call.id;
    return !idsDiffer && couldBeOneCall(tool.call, call);
  });
}

/** An agent's calls and their results come before its tools' spans, and its last words after. */
function workIn(output: readonly MessageDraft[]): MessageDraft[] {
  const last = output.findLastIndex((message) => message.role === 'tool' || makesCalls(message));
  return output.slice(0, last + 1);
}

function messagesOf(tree: Tree, threads: Threads): MessageDraft[] {
  const builder = new ConversationBuilder();
  const events: [time: number, happen: () => void][] = [];
  const addTurn = (
    step: Step,
    { input = [], output = [] }: Partial<ModelWork>,
    { start, end }: Pick<Step, 'start' | 'end'> = step,
  ): void => {
    if (input.length + output.length === 0) return;
    const exchange = { trace: step.trace, start, end, input, output };
    events.push([start, () => builder.addTurn(threads.of(step), exchange)]);
  };
  const addCall = (step: Step, tool: ToolWork): void => {
    let finish: (text: string, isError: boolean) => void;
    const start = (): void => {
      finish = builder.addCall(threads.of(step), tool.call, hasTwin(tool, threads.runningTools));
      if (threads.runningTools.size < MOST_RUNNING) threads.runningTools.add(step);
    };
    const end = (): void => {
      threads.runningTools.delete(step);
      finish(tool.result || (step.error ?? ''), step.error !== undefined);
    };
    events.push([step.start, start], [Math.max(step.start, step.end), end]);
  };

  const unchecked = tree.steps.filter((step) => !threads.checkOf(step));
  const standIns = standInsAmong(tree, unchecked);
  const byStep = new Map(standIns.map((standIn) => [standIn.step, standIn]));
  for (const step of tree.steps) {
    const standIn = byStep.get(step);
    if (step.tool) addCall(step, step.tool);
    else if (step.model) addTurn(step, step.model);
    else if (standIn) addTurn(step, { input: standIn.input, output: workIn(standIn.output) });
  }
  for (const { step, end, output } of standIns)
    addTurn(step, { output: output.slice(workIn(output).length) }, { start: end, end });
  for (const [, happen] of events.sort(([a], [b]) => a - b)) happen();
  return builder.messages;
}

export function runOfSteps(steps: readonly Step[]): RunDraft {
  const tree = treeWithoutDoubles(steps);
  const threads = new Threads(tree);
  const messages = messagesOf(tree, threads);
  const notUnderstood = tree.steps.flatMap((step) => step.notUnderstood ?? []);
  if (messages.length === 0) throw new Error(describeEmptyRun(notUnderstood));
  const requests = tree.steps.filter((step) => step.model && !threads.checkOf(step));
  const models = requests.flatMap(({ model }) => model ?? []);
  const toolsByName = new Map(
    models.flatMap(({ tools }) => tools).map((tool) => [tool.name, tool]),
  );
  return {
    earlyEnding: requests.at(-1)?.error,
    policy: systemPrompt(messages.filter(({ isOutsideConversation }) => !isOutsideConversation)),
    tools: [...toolsByName.values()],
    agent: models.find(({ agent }) => agent.model)?.agent ?? {},
    messages,
    notUnderstood,
  };
}

function describeEmptyRun([unknown]: readonly string[]): string {
  return unknown === undefined
    ? 'its spans hold no messages. Turn on content capture in the tracer'
    : `its spans hold no messages that Untold understands. It found: ${unknown}`;
}
