import * as z from 'zod/v4';
import type { Json, JsonObject } from '../../transcript/json';
import type { Run } from '../../transcript/run';
import { messageList, systemPrompt } from '../dialects/messages';
import { decodeReactLog, isReactLog, splitReactPrompt } from '../dialects/react';
import { identifier, jsonObject, numeric, objectAt, optional, outcomeOf, reward } from '../fields';
import { readerOf, type Format, type RunDraft } from '../format';
import { rewardOf, spliceMessages, toChatMessage } from '../writing';

const task = z.object({
  instruction: optional(z.string()),
  actions: optional(z.array(z.object({ name: z.string(), kwargs: optional(jsonObject) }))),
  outputs: optional(z.array(identifier)),
});

const runInfo = z.object({
  task: optional(task),
  reward_info: z.unknown().optional(),
  error: optional(z.string()),
});

const runRecord = z.object({
  task_id: optional(identifier),
  trial: optional(numeric),
  reward,
  info: optional(runInfo),
  traj: messageList,
});

function earlyEnding(info: z.infer<typeof runInfo> | undefined): string | undefined {
  // The harness grades a run when it finishes, so a null `reward_info` means that it hit the step
  // limit.
  return info?.error ?? (info?.reward_info === null ? 'step limit' : undefined);
}

function expectationOf({ actions, outputs = [] }: z.infer<typeof task>): RunDraft['expected'] {
  const steps = actions?.map(({ name, kwargs }) => ({ name, arguments: kwargs }));
  return steps && { actions: steps, answers: outputs, isExact: true };
}

function draftOf(run: z.infer<typeof runRecord>, record: Json): RunDraft {
  const { task_id, trial, info, traj, reward: runReward } = run;
  const isReact = isReactLog(traj);
  const prompt = systemPrompt(traj);
  const crashed = info?.error !== undefined || traj.length === 0;
  return {
    task: task_id,
    trial,
    domainName: /^# (\w+) agent policy/i.exec(prompt ?? '')?.[1]?.toLowerCase(),
    benchmark: info?.task && {
      name: 'tau-bench',
      setup: { task: objectAt(objectAt(objectAt(record).info).task) },
    },
    outcome: crashed ? 'crashed' : outcomeOf(runReward),
    earlyEnding: earlyEnding(info),
    brief: info?.task?.instruction,
    expected: info?.task && expectationOf(info.task),
    ...(isReact && prompt ? splitReactPrompt(prompt) : { policy: prompt }),
    harness: {
      callStyle: isReact ? 'react' : 'native',
      deliversTextBesideCalls: false,
      runsFirstCallOnly: true,
      initialState: 'log',
    },
    messages: isReact ? decodeReactLog(traj) : traj,
  };
}

function write(source: JsonObject, run: Run, at: number): JsonObject {
  const reward_info = run.earlyEnding === undefined ? { reward: rewardOf(run) } : null;
  const traj = spliceMessages(source.traj, run, at, toChatMessage);
  if (run.policy !== undefined && run.messages[0]?.role !== 'system')
    traj.unshift({ role: 'system', content: run.policy });
  return {
    task_id: source.task_id ?? null,
    trial: run.trial ?? 0,
    reward: rewardOf(run),
    info: { task: objectAt(source.info).task ?? null, reward_info },
    traj,
  };
}

export const tauBench: Format = {
  name: 'tau-bench',
  keyFields: ['task_id', 'trial', 'traj'],
  messagesKey: 'traj',
  recognises: (records) => records.some((record) => 'traj' in objectAt(record)),
  reader: () => readerOf(runRecord, draftOf),
  write,
};
