import { groupBy } from '../../transcript/group-by';
import { isJsonObject, tryParseJson } from '../../transcript/json';
import { systemPrompt } from '../dialects/messages';
import { carries, isSpeech, lastUserText, makesCalls } from './comparing';
import type { ModelWork, Step } from './step';
import type { Tree } from './tree';

// A guardrail, a router or a grader asks a model about the conversation. The user hears none of it.

const GUARDRAIL_NAME = /guard[-_ ]?rail/i;
/** How many checks may stand between two of the agent's own requests. */
const REACH = 4;

type Request = Step & { model: ModelWork };

/** A span that holds all of the model work is the program itself, whatever it is called. */
function markedSpans(tree: Tree, requests: readonly Request[]): Set<Step> {
  const held = new Map<Step, number>();
  for (const step of requests.flatMap((request) => [request, ...tree.ancestorsOf(request)]))
    held.set(step, (held.get(step) ?? 0) + 1);
  const byTrace = groupBy(requests, ({ trace }) => trace);
  const isMarked = (step: Step): boolean => {
    if (step.isCheck) return step.parent !== undefined || held.get(step) !== requests.length;
    if (step.tool || !GUARDRAIL_NAME.test(step.name ?? '')) return false;
    return (held.get(step) ?? 0) < (byTrace.get(step.trace)?.length ?? 0);
  };
  return new Set(tree.steps.filter(isMarked));
}

function replyOf({ model }: Request): string {
  return model.output.findLast(isSpeech)?.text.trim() ?? '';
}

function answersInJson(request: Request): boolean {
  return isJsonObject(tryParseJson(replyOf(request)));
}

function mentions({ model }: Request, text: string): boolean {
  return (
    text !== '' && model.input.some((each) => each.role !== 'system' && each.text.includes(text))
  );
}

function hasOwnPrompt(request: Request, other: Request): boolean {
  return systemPrompt(request.model.input) !== systemPrompt(other.model.input);
}

/** The conversation goes on from another request's answer, and leaves this one's out. */
function isSkipped(request: Request, other: Request, after: readonly Request[]): boolean {
  const { input } = request.model;
  const next = after.find(({ model }) => carries(model.input, other.model.output));
  if (!next || input.length === 0) return false;
  const isOtherAgent = hasOwnPrompt(request, next) && !hasOwnPrompt(other, next);
  // It may run beside the agent's first request, and start just before it.
  if (after.includes(other))
    return (
      isOtherAgent &&
      request.trace === other.trace &&
      request.model.tools.length === 0 &&
      mentions(request, lastUserText(other.model.input))
    );
  const isOtherQuestion =
    input.every(({ role }) => role === 'system' || role === 'user') &&
    lastUserText(input) !== lastUserText(next.model.input);
  return [other.trace, next.trace].includes(request.trace) && (isOtherQuestion || isOtherAgent);
}

/** Under a prompt of its own, it gives data about what another request heard or said. */
function isVerdictOn(request: Request, other: Request): boolean {
  return (
    request.trace === other.trace &&
    request.model.tools.length === 0 &&
    answersInJson(request) &&
    !answersInJson(other) &&
    hasOwnPrompt(request, other) &&
    [lastUserText(other.model.input), replyOf(other)].some((text) => mentions(request, text)) &&
    !carries(other.model.input, request.model.output)
  );
}

function unmarkedRequests(requests: readonly Request[]): Request[] {
  const found: Request[] = [];
  let before: Request | undefined;
  for (const [position, request] of requests.entries()) {
    const after = requests.slice(position + 1, position + 1 + REACH);
    const isCheck =
      replyOf(request) !== '' &&
      !request.model.output.some(makesCalls) &&
      request.model.input.at(-1)?.role !== 'tool' &&
      !after.some(({ model }) => carries(model.input, request.model.output)) &&
      [before, ...after].some(
        (other) => other && (isSkipped(request, other, after) || isVerdictOn(request, other)),
      );
    if (isCheck) found.push(request);
    else before = request;
  }
  return found;
}

/** The steps that check the conversation. What lies under one of them is part of that check. */
export function checksIn(tree: Tree): Set<Step> {
  const requests = tree.steps.filter((step): step is Request => step.model !== undefined);
  const marked = markedSpans(tree, requests);
  const others = requests.filter((request) =>
    [request, ...tree.ancestorsOf(request)].every((step) => !step.tool && !marked.has(step)),
  );
  return new Set([...marked, ...unmarkedRequests(others)]);
}
