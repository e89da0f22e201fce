import { applyEdits, modify } from 'jsonc-parser';
import { existsSync } from 'node:fs';
import { readFile, realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { writeWhole } from '../store/write-whole';
import type { ToolKind, ToolTraits } from '../transcript/run';
import { CONFIG_NAME, findConfig } from './config';

const FORMATTING = { formattingOptions: { insertSpaces: true, tabSize: 2 } };

/** A tool's name and its entry in the configuration. Undefined removes the entry. */
export type ToolEntry = readonly [name: string, traits: ToolKind | ToolTraits | undefined];

/** The configuration that applies to a log, or else the place for a new one beside it. */
export function configPathFor(log: string): string {
  return findConfig(dirname(log)) ?? join(dirname(log), CONFIG_NAME);
}

/** Writes these tools into a configuration file, and keeps all else in it. */
export async function saveToolKinds(path: string, entries: readonly ToolEntry[]): Promise<void> {
  const exists = existsSync(path);
  let text = exists ? new TextDecoder().decode(await readFile(path)) : '{}\n';
  for (const [name, traits] of entries)
    text = applyEdits(text, modify(text, ['tools', name], traits, FORMATTING));
  // A configuration that several folders share through a link must stay shared.
  await writeWhole(exists ? await realpath(path) : path, text);
}
