import type { MessageDraft } from '../../transcript/conversation';
import { groupBy } from '../../transcript/group-by';
import { objectAt, unquoted } from '../fields';
import { isSpeech, makesCalls } from './comparing';
import { answerOf, promptOf } from './payloads';
import type { ModelWork, Step } from './step';
import type { Tree } from './tree';

// Where model spans hold no messages, the span of the agent or of the whole trace may hold them.

export interface StandIn extends Pick<ModelWork, 'input' | 'output'> {
  step: Step;
  /** When the output was given. */
  end: number;
}

function inputOf({ request = '', instructions }: Step): MessageDraft[] {
  const input = promptOf(request, instructions);
  const isUnknownShape = request !== '' && input.every(({ role }) => role === 'system');
  return isUnknownShape ? [...input, { role: 'user', text: request }] : input;
}

/** An agent's output may be its whole history, of which only the end is new. */
function outputOf({ answer }: Step): MessageDraft[] {
  const output = answerOf(objectAt(unquoted(answer)).messages ?? answer);
  return output.slice(output.findLastIndex(({ role }) => role === 'user') + 1);
}

/** Each outermost agent's span with content, or else the outermost span with a request. */
function outermost(tree: Tree, steps: readonly Step[]): Step[] {
  const isAgent = (step: Step): boolean => step.isAgent === true && Boolean(step.request);
  const agents = steps.filter((step) => isAgent(step) && !tree.ancestorsOf(step).some(isAgent));
  const first = steps.find(({ request }) => request) ?? steps.find(({ answer }) => answer);
  return agents.length > 0 ? agents : [first].filter((step) => step !== undefined);
}

function missingFrom(requests: readonly Step[], step: Step): Pick<StandIn, 'input' | 'output'> {
  const models = requests.flatMap(({ model }) => model ?? []);
  const input = models.some((model) => model.input.length > 0) ? [] : inputOf(step);
  if (requests.at(-1)?.error !== undefined) return { input, output: [] };
  if (models.every(({ output }) => output.length === 0)) return { input, output: outputOf(step) };
  const replies = models.at(-1)?.output.length === 0 ? outputOf(step).filter(isSpeech) : [];
  return { input, output: replies.filter((reply) => !makesCalls(reply)).slice(-1) };
}

/** A trace's own record has no end, and must not outlast the next trace of its session. */
function endOf(trace: readonly Step[]): number {
  const times = trace.flatMap(({ start, end }) => [start, end]).filter(Number.isFinite);
  return times.reduce((latest, time) => Math.max(latest, time), 0);
}

/** What the outer spans among `steps` hold, and the model spans do not. */
export function standInsAmong(tree: Tree, steps: readonly Step[]): StandIn[] {
  return [...groupBy(steps, ({ trace }) => trace).values()].flatMap((trace) => {
    const candidates = outermost(tree, trace);
    const requests = trace.filter(({ model }) => model);
    const lastTime = endOf(trace);
    const standInFor = (step: Step, own: readonly Step[]): StandIn => ({
      step,
      end: Math.max(step.start, Math.min(step.end, lastTime)),
      ...missingFrom(own, step),
    });
    const [only] = candidates;
    if (only && candidates.length === 1) return standInFor(only, requests);
    const owners = new Set(candidates);
    const owned = groupBy(requests, (request) =>
      tree.ancestorsOf(request).find((ancestor) => owners.has(ancestor)),
    );
    // A request under no agent could be any agent's, and its messages must not be told twice.
    if (owned.get(undefined)?.some(({ model }) => model?.input.length)) return [];
    return candidates.map((step) => standInFor(step, owned.get(step) ?? []));
  });
}
