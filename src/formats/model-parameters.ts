import * as z from 'zod/v4';
import type { Json } from '../transcript/json';
import type { Participant } from '../transcript/run';
import { firstOf, numeric, objectAt, unquoted } from './fields';

const EFFORT_KEYS = ['reasoning_effort', 'reasoningEffort', 'effort'];
const effortName = z.string().regex(/^[a-z]{1,16}$/);

/** What a reroll needs of the parameters that a model was called with, however the log spells them. */
export function modelParameters(logged: Json | undefined): Omit<Participant, 'model'> {
  if (logged === undefined) return { temperature: undefined, reasoningEffort: undefined };
  const parameters = objectAt(unquoted(logged));
  const effort =
    firstOf(parameters, EFFORT_KEYS) ?? objectAt(unquoted(parameters.reasoning)).effort;
  return {
    temperature: numeric.safeParse(parameters.temperature).data,
    reasoningEffort: effortName.safeParse(effort).data,
  };
}
