import { isJsonObject, type Json, type JsonObject } from '../../transcript/json';
import { callsOf, type Party, type Run, type ToolSchema } from '../../transcript/run';
import type { ToolsByParty } from './environment';

/** Enough calls of a tool to see its optional arguments. */
const SAMPLES_PER_TOOL = 200;

function objectSchema(samples: readonly JsonObject[]): JsonObject {
  const keys = [...new Set(samples.flatMap((sample) => Object.keys(sample)))];
  const properties = keys.map((key): [string, Json] => [
    key,
    schemaOf(samples.map((sample) => sample[key])),
  ]);
  const required = keys.filter((key) => samples.every((sample) => key in sample));
  return { type: 'object', properties: Object.fromEntries(properties), required };
}

// Only types are inferred, because an example or an enum would give the agent the values that other
// runs chose.
function schemaOf(samples: readonly (Json | undefined)[]): JsonObject {
  const first = samples.find((sample) => sample !== undefined && sample !== null);
  if (first === undefined) return {};
  if (Array.isArray(first))
    return { type: 'array', items: schemaOf(samples.filter(Array.isArray).flat()) };
  return isJsonObject(first) ? objectSchema(samples.filter(isJsonObject)) : { type: typeof first };
}

/** Works out tool schemas from the calls that a log's environment accepted. */
export class ToolInference {
  private readonly samples: Record<Party, Map<string, JsonObject[]>> = {
    assistant: new Map(),
    user: new Map(),
  };

  add(run: Run): void {
    for (const { by, name, arguments: values, result } of callsOf(run)) {
      if (!values || result?.rejected || !/^[\w-]{1,64}$/.test(name)) continue;
      const seen = this.samples[by].get(name) ?? [];
      if (seen.length < SAMPLES_PER_TOOL) this.samples[by].set(name, [...seen, values]);
    }
  }

  toolsByParty(): ToolsByParty {
    const toolsOf = (party: Party): ToolSchema[] =>
      [...this.samples[party]]
        .sort(([a], [b]) => (a < b ? -1 : 1))
        .map(([name, samples]) => ({ name, parameters: objectSchema(samples) }));
    return { assistant: toolsOf('assistant'), user: toolsOf('user') };
  }
}
