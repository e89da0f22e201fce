import { endsConversation, type Message, type Run } from '../../transcript/run';

// The tau benchmarks score a run 0 at these limits, whatever state it has reached.

const TAU_BENCH_AGENT_STEPS = 30;
const TAU2_DEFAULTS = { steps: 200, errors: 10 };

function agentSteps(messages: readonly Message[]): number {
  return messages.filter(({ role }) => role === 'assistant').length;
}

/** A step is an agent's message with the answer to it, and the last step may still end the run. */
function isAtTauBenchLimit(source: Run, messages: readonly Message[]): boolean {
  // The log does not record the limit. If the logged run is longer than the default, the limit was
  // raised, so none is applied.
  if (agentSteps(source.messages) > TAU_BENCH_AGENT_STEPS) return false;
  const steps = agentSteps(messages);
  const last = messages.at(-1);
  if (!last || steps !== TAU_BENCH_AGENT_STEPS) return steps > TAU_BENCH_AGENT_STEPS;
  return last.role !== 'assistant' && !endsConversation(last) && last.answers?.kind !== 'handoff';
}

/** A step is a message after the greeting, or all the results of one message's calls. */
function isAtTau2Limit(source: Run, messages: readonly Message[], toolErrors: number): boolean {
  const { steps = TAU2_DEFAULTS.steps, errors = TAU2_DEFAULTS.errors } =
    source.benchmark?.limits ?? {};
  const turns = messages.filter(({ role }) => role === 'user' || role === 'assistant');
  const greetings = turns[0]?.role === 'assistant' ? 1 : 0;
  const batches = turns.filter(({ calls }) => calls.length > 0).length;
  return turns.length - greetings + batches >= steps || toolErrors >= errors;
}

/** @param toolErrors How many results the benchmark itself marked as errors. */
export function isAtBenchmarkLimit(
  source: Run,
  messages: readonly Message[],
  toolErrors: number,
): boolean {
  if (source.benchmark?.name === 'tau-bench') return isAtTauBenchLimit(source, messages);
  return source.benchmark?.name === 'tau2' && isAtTau2Limit(source, messages, toolErrors);
}
