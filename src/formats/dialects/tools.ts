import * as z from 'zod/v4';
import { isJsonObject, type Json } from '../../transcript/json';
import type { ToolSchema } from '../../transcript/run';
import { firstOf, ifValid, jsonObject, objectAt, unquoted } from '../fields';

const PARAMETERS = ['parameters', 'input_schema', 'inputSchema', 'parameters_json_schema'];

const definition = z.object({
  name: z.string(),
  description: ifValid(z.string()),
  parameters: ifValid(jsonObject),
  annotations: ifValid(
    z.object({ readOnlyHint: ifValid(z.boolean()), destructiveHint: ifValid(z.boolean()) }),
  ),
});

function definitionsIn(value: Json): unknown[] {
  const tool = objectAt(unquoted(value));
  const group = firstOf(tool, ['tools', 'function_declarations', 'functionDeclarations']);
  if (Array.isArray(group)) return group.flatMap(definitionsIn);
  if (isJsonObject(tool.function))
    return definitionsIn({ annotations: tool.annotations ?? null, ...tool.function });
  // A tool that the provider runs, such as web search, has a type and no definition.
  if (tool.name === undefined && (tool.type ?? 'function') !== 'function') return [];
  return [{ ...tool, parameters: unquoted(firstOf(tool, PARAMETERS)) }];
}

/** Tool definitions, as any vendor writes them. */
export const toolSchemas: z.ZodType<ToolSchema[]> = z
  .array(z.custom<Json>())
  .transform((tools) => tools.flatMap(definitionsIn))
  .pipe(z.array(definition));
