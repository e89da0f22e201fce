import type { MessageDraft } from '../../transcript/conversation';
import { groupBy } from '../../transcript/group-by';
import { systemPrompt } from '../dialects/messages';
import type { RunDraft } from '../format';
import { ConversationBuilder } from './conversation-builder';
import type { ModelWork, Step, ToolWork } from './step';
import { AgentHistory } from './agent-history';

/** Parent links could form a loop. */
const DEEPEST = 200;
/**
 * Each step is compared with every tool that is still running, so their number is limited to keep
 * this fast.
 */
const MOST_RUNNING = 200;

class Tree {
  readonly steps: Step[];
  private readonly byId: Map<string, Step>;

  constructor(steps: readonly Step[]) {
    // An exporter that retries sends a span twice.
    this.byId = new Map(steps.map((step) => [`${step.trace} ${step.id}`, step]));
    this.steps = [...this.byId.values()].sort((a, b) => a.start - b.start || b.end - a.end);
  }

  /** Nearest first. */
  ancestorsOf(step: Step): Step[] {
    const ancestors: Step[] = [];
    for (
      let parent = this.parentOf(step);
      parent && ancestors.length < DEEPEST;
      parent = this.parentOf(parent)
    )
      ancestors.push(parent);
    return ancestors;
  }

  private parentOf({ trace, parent }: Step): Step | undefined {
    return parent === undefined ? undefined : this.byId.get(`${trace} ${parent}`);
  }
}

/** When spans of one kind are nested, the innermost does the work and the outer ones are wrappers. */
function wrappersIn(tree: Tree): Set<Step> {
  const wrappers = new Set<Step>();
  for (const step of tree.steps.filter(({ model }) => model?.output.length)) {
    for (const ancestor of tree.ancestorsOf(step)) if (ancestor.model) wrappers.add(ancestor);
  }
  return wrappers;
}

/**
 * If a trace's model spans hold no messages, the input and output of its outermost span are used
 * instead.
 */
function standInsFor(tree: Tree): Set<Step> {
  const told = new Set(
    tree.steps.filter(({ model }) => model?.input.length).map(({ trace }) => trace),
  );
  const candidates = tree.steps.filter(({ trace, request }) => request && !told.has(trace));
  return new Set([...groupBy(candidates, ({ trace }) => trace).values()].map(([first]) => first));
}

function isWithin(step: Step, { start, end }: Step): boolean {
  return step.start > start && step.end < end;
}

/** Tells which agent's history each step belongs to. Steps must be given in the order of time. */
class Threads {
  readonly runningTools = new Set<Step>();
  private readonly byCaller = new Map<Step | undefined, AgentHistory>();

  constructor(private readonly tree: Tree) {}

  of(step: Step): AgentHistory {
    const ancestors = this.tree.ancestorsOf(step);
    // Some tracers record a sub-agent as a sibling of the tool that runs it, so only their times
    // connect them.
    const encloses = (tool: Step): boolean =>
      tool.trace === step.trace &&
      (step.tool
        ? this.byCaller.has(tool) && ancestors.some((each) => isWithin(each, tool))
        : isWithin(step, tool));
    const caller = ancestors.find(({ tool }) => tool) ?? [...this.runningTools].findLast(encloses);
    const history = this.byCaller.get(caller) ?? new AgentHistory(caller !== undefined);
    this.byCaller.set(caller, history);
    return history;
  }
}

function messagesOf(tree: Tree): MessageDraft[] {
  const [wrappers, standIns] = [wrappersIn(tree), standInsFor(tree)];
  const [builder, histories] = [new ConversationBuilder(), new Threads(tree)];
  const events: [time: number, happen: () => void][] = [];
  const addTurn = (
    step: Step,
    time: number,
    { input = [], output = [] }: Partial<ModelWork>,
  ): void => {
    if (input.length + output.length === 0) return;
    events.push([
      time,
      () => builder.addTurn(histories.of(step), { trace: step.trace, input, output }),
    ]);
  };
  const addCall = (step: Step, { call, result }: ToolWork): void => {
    let finish: (text: string, isError: boolean) => void;
    const start = (): void => {
      finish = builder.addCall(histories.of(step), call);
      if (histories.runningTools.size < MOST_RUNNING) histories.runningTools.add(step);
    };
    const end = (): void => {
      histories.runningTools.delete(step);
      finish(result || (step.error ?? ''), step.error !== undefined);
    };
    events.push([step.start, start], [Math.max(step.start, step.end), end]);
  };

  for (const step of tree.steps) {
    const { start, end, tool, model, request = '', answer } = step;
    if (tool) addCall(step, tool);
    else if (model && !wrappers.has(step)) addTurn(step, start, model);
    else if (standIns.has(step)) {
      addTurn(step, start, { input: [{ role: 'user', text: request }] });
      addTurn(step, end, { output: answer ? [{ role: 'assistant', text: answer }] : [] });
    }
  }
  for (const [, happen] of events.sort(([a], [b]) => a - b)) happen();
  return builder.messages;
}

export function runOfSteps(steps: readonly Step[]): RunDraft {
  const tree = new Tree(steps);
  const messages = messagesOf(tree);
  if (messages.length === 0)
    throw new Error('its spans hold no messages. Turn on content capture in the tracer');
  const models = tree.steps.flatMap(({ model }) => model ?? []);
  const toolsByName = new Map(
    models.flatMap(({ tools }) => tools).map((tool) => [tool.name, tool]),
  );
  return {
    earlyEnding: tree.steps.findLast(({ model }) => model)?.error,
    policy: systemPrompt(messages),
    tools: [...toolsByName.values()],
    agent: models.find(({ agent }) => agent.model)?.agent ?? {},
    messages,
  };
}
