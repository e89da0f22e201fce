import { NO_USAGE, type ChatModel, type SampleRequest } from '../models/chat-model';
import type { MaskConfig } from '../scanners/masking/config';
import { callsOf } from '../transcript/run';
import type { Run } from '../transcript/run';
import { modelAgent } from './agents/model-agent';
import type { Environment } from './environments/environment';
import type { Environments } from './environments/registry';
import { playRollout, type RolloutContext } from './play';
import type { WrittenArm } from './rewrite';
import type { RolloutSetup } from './rollout';
import { prefixOf } from './rollout';
import { briefedSource, type PreparedArm } from './sampling';
import type { RerollPoint } from './start-point';
import { askForBrief, needsBrief, type StoredRun } from './stored-briefs';
import { rewriteFor } from './stored-rewrites';

// This file previews requests by running the real code with models that only record them, so a
// preview cannot differ from what is sent.

const USER_PLACEHOLDER = "(The simulated user's answer will be here.)";

class NotSent extends Error {}

/** A model that records each request. It answers with `text`, or else throws to stop the work. */
function recorder(name: string, kept: SampleRequest[], text?: string): ChatModel {
  return {
    name,
    complete(request) {
      kept.push({ model: name, request });
      if (text === undefined) return Promise.reject(new NotSent());
      const answer = { text, reasoning: undefined, calls: [], isTruncated: false };
      return Promise.resolve({ ...answer, usage: NO_USAGE });
    },
  };
}

async function record(
  work: (kept: SampleRequest[], signal: AbortSignal) => Promise<unknown>,
): Promise<SampleRequest[]> {
  const kept: SampleRequest[] = [];
  try {
    await work(kept, new AbortController().signal);
  } catch (error) {
    if (!(error instanceof NotSent)) throw error;
  }
  return kept;
}

/** The request that has the judge write an arm's reply. There is none if that reply is stored. */
export function rewriteRequests(
  point: RerollPoint,
  arm: WrittenArm,
  judge: string,
): Promise<SampleRequest[]> {
  return record((kept, signal) => rewriteFor(point, arm, recorder(judge, kept), signal));
}

/** The request that has the judge write a run's brief. There is none if the run needs none. */
export function briefRequests(
  run: StoredRun,
  judge: string,
  masking: MaskConfig | undefined,
): Promise<SampleRequest[]> {
  if (!needsBrief(run, judge)) return Promise.resolve([]);
  return record((kept, signal) =>
    askForBrief(run.source, { model: recorder(judge, kept), masking }, signal),
  );
}

export function openingRequests(
  arm: PreparedArm,
  environment: Environment,
): Promise<SampleRequest[]> {
  return firstRequests(briefedSource(arm), arm.setup, arm.context, environment);
}

/** A rollout's requests up to the agent's first, in an environment that starts no program. */
export function firstRequests(
  source: Run,
  setup: RolloutSetup,
  context: RolloutContext,
  environment: Environment,
): Promise<SampleRequest[]> {
  return record((kept, signal) => {
    const agent = modelAgent(recorder(setup.agent.model, kept));
    const user = recorder(setup.user.model, kept, USER_PLACEHOLDER);
    return playRollout(source, setup, { ...context, agent, user, environment }, signal);
  });
}

/** The request that would have a model write the result of the logged run's next call, or its last. */
export async function simulationRequests(
  { start: { ref, source, at }, setup: { toolModel } }: PreparedArm,
  environments: Environments,
): Promise<SampleRequest[]> {
  const calls = callsOf(source).filter(({ kind }) => kind !== 'think' && kind !== 'handoff');
  const call = calls.find(({ index }) => index >= at) ?? calls.at(-1);
  if (toolModel === undefined || !call) return [];
  return record(async (kept, signal) => {
    const environment = await environments.forRun(ref.log, source, recorder(toolModel, kept));
    const { messages } = prefixOf(source, call.index);
    const episode = await environment.start(source, messages);
    // An extra argument is added so that no recording matches, and the model is asked.
    return episode.call({ ...call, arguments: { ...call.arguments, '': null } }, messages, signal);
  });
}
