import {
  areSame,
  carries,
  couldBeOneCall,
  eitherHolds,
  lacksArguments,
  lastUserText,
} from './comparing';
import type { ModelWork, Step, ToolWork } from './step';
import { endsBefore, Tree } from './tree';

// Two layers of a program may each record one event, in a span inside the other's.

function isSameRequest(outer: ModelWork, inner: ModelWork): boolean {
  if (outer.output.length === 0) return true;
  if (carries(inner.input, outer.output) && !areSame(outer.output, inner.output)) return false;
  return (
    eitherHolds(lastUserText(outer.input), lastUserText(inner.input)) ||
    areSame(outer.output, inner.output)
  );
}

/** Each model span that only wraps others, with those, in the order of time. */
function wrappersIn(tree: Tree): Map<Step, Step[]> {
  const wrappers = new Map<Step, Step[]>();
  for (const step of tree.steps) {
    const { model } = step;
    if (!model || model.input.length + model.output.length === 0) continue;
    for (const outer of tree.ancestorsOf(step)) {
      if (!outer.model || endsBefore(outer, step)) continue;
      const wrapped = wrappers.get(outer);
      if (wrapped) wrapped.push(step);
      else if (isSameRequest(outer.model, model)) wrappers.set(outer, [step]);
    }
  }
  return wrappers;
}

/** The innermost spans do the work. A wrapper gives them the request or the answer that they lack. */
function mergeModelSpans(tree: Tree): void {
  const wrappers = wrappersIn(tree);
  for (const [wrapper, wrapped] of wrappers) {
    const inner = wrapped.filter((step) => !wrappers.has(step));
    const [first, last] = [inner[0]?.model, inner.at(-1)?.model];
    // Spans that are each other's parents have no innermost one.
    if (!wrapper.model || !first || !last) continue;
    const { input, output, tools, agent } = wrapper.model;
    if (first.input.length === 0) first.input = input;
    if (last.output.length === 0) last.output = output;
    if (first.tools.length === 0) first.tools = tools;
    first.agent.model ??= agent.model;
    wrapper.model = undefined;
  }
}

function fillIn(outer: ToolWork, inner: ToolWork): void {
  outer.call.id ??= inner.call.id;
  if (lacksArguments(outer.call)) outer.call.argumentsText = inner.call.argumentsText;
  outer.result ||= inner.result;
}

/** The outermost span is the call as the agent saw it. It takes what it lacks from the inner ones. */
function mergeToolSpans(tree: Tree): void {
  for (const step of tree.steps) {
    const outer = step.tool && tree.ancestorsOf(step).find(({ tool }) => tool);
    if (!step.tool || !outer?.tool || endsBefore(outer, step)) continue;
    if (!couldBeOneCall(outer.tool.call, step.tool.call)) continue;
    // An outer span with a result of its own may have recovered from the failure.
    if (['', step.tool.result].includes(outer.tool.result)) outer.error ??= step.error;
    fillIn(outer.tool, step.tool);
    step.tool = undefined;
  }
}

/** A tree in which each request and each call is the work of one step. It changes the steps. */
export function treeWithoutDoubles(steps: readonly Step[]): Tree {
  const tree = new Tree(steps);
  mergeModelSpans(tree);
  mergeToolSpans(tree);
  return tree;
}
