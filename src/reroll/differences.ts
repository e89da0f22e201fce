import { isSameModel } from '../models/model-name';
import type { Participant, Run } from '../transcript/run';

/** Names the model that plays a role, and says whether it is the log's. */
export function describeRole(role: string, logged: Participant, model: string): string {
  if (logged.model === undefined) return `${role}: ${model} (the log does not name its own).`;
  if (isSameModel(logged.model, model)) return `${role}: ${model} (as in the log).`;
  return `${role}: ${model} (the log's was ${logged.model}).`;
}

function unknownSettings(who: string, { temperature, reasoningEffort }: Participant): string[] {
  const unknown = [
    temperature === undefined && 'temperature',
    reasoningEffort === undefined && 'reasoning effort',
  ].filter(Boolean);
  if (unknown.length === 0) return [];
  return [`The log lacks the ${who}'s ${unknown.join(' and ')}; the model's default is used.`];
}

/** What a reroll needs and the log does not record, with what is used instead. */
export function missingFromLog({ agent, user }: Run, hasOwnAgent: boolean): string[] {
  return [
    ...(hasOwnAgent ? [] : unknownSettings('agent', agent)),
    ...unknownSettings('simulated user', user),
  ];
}
