import { applyEdits, modify } from 'jsonc-parser';
import { existsSync } from 'node:fs';
import { readFile, realpath } from 'node:fs/promises';
import { writeWhole } from '../store/write-whole';

const FORMATTING = { formattingOptions: { insertSpaces: true, tabSize: 2 } };

/**
 * Sets values in a configuration file, and keeps the rest of the file. An undefined value removes
 * its key.
 */
export async function editConfig(
  path: string,
  changes: readonly (readonly [keys: string[], value: unknown])[],
): Promise<void> {
  const exists = existsSync(path);
  let text = exists ? new TextDecoder().decode(await readFile(path)) : '{}\n';
  for (const [keys, value] of changes)
    text = applyEdits(text, modify(text, keys, value, FORMATTING));
  // A symbolic link is followed and not replaced, so that a shared configuration stays shared.
  await writeWhole(exists ? await realpath(path) : path, text);
}
