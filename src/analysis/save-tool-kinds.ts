import { dirname, join } from 'node:path';
import type { ToolKind, ToolTraits } from '../transcript/run';
import { CONFIG_NAME, findConfig } from './config';
import { editConfig } from './edit-config';

/** A tool's name and its entry in the configuration. Undefined removes the entry. */
export type ToolEntry = readonly [name: string, traits: ToolKind | ToolTraits | undefined];

/** The configuration that applies to a log, or else the place for a new one beside it. */
export function configPathFor(log: string): string {
  return findConfig(dirname(log)) ?? join(dirname(log), CONFIG_NAME);
}

/** Writes these tools into a configuration file, and keeps all else in it. */
export function saveToolKinds(path: string, entries: readonly ToolEntry[]): Promise<void> {
  return editConfig(
    path,
    entries.map(([name, traits]) => [['tools', name], traits]),
  );
}
