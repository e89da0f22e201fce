import { applyEdits, modify } from 'jsonc-parser';
import { existsSync } from 'node:fs';
import { readFile, realpath } from 'node:fs/promises';
import { writeWhole } from '../store/write-whole';

const FORMATTING = { formattingOptions: { insertSpaces: true, tabSize: 2 } };

/** Sets these values in a configuration file, and keeps all else in it. Undefined removes one. */
export async function editConfig(
  path: string,
  changes: readonly (readonly [keys: string[], value: unknown])[],
): Promise<void> {
  const exists = existsSync(path);
  let text = exists ? new TextDecoder().decode(await readFile(path)) : '{}\n';
  for (const [keys, value] of changes)
    text = applyEdits(text, modify(text, keys, value, FORMATTING));
  // A configuration that several folders share through a link must stay shared.
  await writeWhole(exists ? await realpath(path) : path, text);
}
