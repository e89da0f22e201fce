import * as z from 'zod/v4';
import { isJsonObject, type Json, type JsonObject } from '../../transcript/json';
import type { ToolSchema } from '../../transcript/run';
import { firstOf, ifValid, jsonObject, objectAt, unquoted } from '../fields';

const PARAMETERS = [
  'parameters',
  'input_schema',
  'inputSchema',
  'parameters_json_schema',
  'parametersJsonSchema',
];

const definition = z.object({
  name: z.string(),
  description: ifValid(z.string()),
  parameters: ifValid(jsonObject),
  annotations: ifValid(
    z.object({ readOnlyHint: ifValid(z.boolean()), destructiveHint: ifValid(z.boolean()) }),
  ),
});

/** Gemini writes a schema's types in capitals, which other APIs refuse. */
function withStandardTypes(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(withStandardTypes);
  if (!isJsonObject(schema)) return schema;
  const entries = Object.entries(schema).map(([key, value]): [string, Json] => [
    key,
    key === 'type' && typeof value === 'string' ? value.toLowerCase() : withStandardTypes(value),
  ]);
  return Object.fromEntries(entries);
}

function parametersOf(tool: JsonObject): Json | undefined {
  const given = unquoted(firstOf(tool, PARAMETERS));
  const { json, type } = objectAt(given);
  // Bedrock wraps the schema.
  return json ?? (type === 'OBJECT' ? withStandardTypes(given ?? null) : given);
}

/**
 * Whether a tool is built into the provider, as web search is. Such a tool has only a type or, for
 * Gemini and Bedrock, a single key.
 */
function isProvidersOwn(tool: JsonObject): boolean {
  const [only, ...others] = Object.values(tool).filter((each) => each !== null);
  return (tool.type ?? 'function') !== 'function' || (isJsonObject(only) && others.length === 0);
}

function definitionsIn(value: Json): unknown[] {
  const given = unquoted(value);
  if (typeof given === 'string') return [{ name: given }];
  const tool = objectAt(objectAt(given).toolSpec ?? given);
  const group = firstOf(tool, ['tools', 'function_declarations', 'functionDeclarations']);
  if (Array.isArray(group)) return group.flatMap(definitionsIn);
  if (isJsonObject(tool.function))
    return definitionsIn({ annotations: tool.annotations ?? null, ...tool.function });
  if (tool.name === undefined && isProvidersOwn(tool)) return [];
  return [{ ...tool, parameters: parametersOf(tool) }];
}

/** Tool definitions, as any vendor writes them. */
export const toolSchemas: z.ZodType<ToolSchema[]> = z
  .array(z.custom<Json>())
  .transform((tools) => tools.flatMap(definitionsIn))
  .pipe(z.array(definition));
