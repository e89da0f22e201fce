import { isSameModel } from '../models/model-name';
import type { Participant, Run } from '../transcript/run';

/** Each way in which a reroll's models are not known to be those of the log. */
export function differencesFromLog(source: Run, agentModel: string, userModel: string): string[] {
  const describe = (who: string, logged: Participant, model: string): string[] => {
    const notes = [];
    if (logged.model === undefined)
      notes.push(`The log does not name its ${who}; ${model} plays it.`);
    else if (!isSameModel(logged.model, model))
      notes.push(`The log's ${who} was ${logged.model}; ${model} plays it.`);
    if (logged.temperature === undefined)
      notes.push(`The ${who}'s temperature is unknown; the model's default is used.`);
    if (logged.reasoningEffort === undefined)
      notes.push(`The ${who}'s reasoning effort is unknown; a reasoning model uses its default.`);
    return notes;
  };
  const notes = [
    ...describe('agent', source.agent, agentModel),
    ...describe('simulated user', source.user, userModel),
  ];
  if (source.brief === undefined)
    notes.push('The log has no task brief; the simulated user goes by its logged messages.');
  return notes;
}
