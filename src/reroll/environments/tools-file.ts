import { readFile } from 'node:fs/promises';
import { describeReadError } from '../../formats/bytes/json-text';
import { toolSchemas } from '../../formats/dialects/tools';
import type { ToolSchema } from '../../transcript/run';

/** Reads a JSON list of OpenAI function definitions. */
export async function readToolsFile(path: string): Promise<ToolSchema[]> {
  try {
    return toolSchemas.parse(JSON.parse(new TextDecoder().decode(await readFile(path))));
  } catch (cause) {
    throw new Error(`The tools in ${path} cannot be read: ${describeReadError(cause)}.`, { cause });
  }
}
