import { basename } from 'node:path';

/**
 * Maps the name of the index file that tau2, ToolSandbox or Harbor writes to a glob for its runs'
 * files.
 */
const PARTS = new Map([
  ['results.json', 'simulations/*.json'],
  ['result_summary.json', 'trajectories/*/*.json'],
  ['result.json', '*/**/{result,trajectory*}.json'],
]);

/** A glob, relative to the log's folder, for the other files in which it may keep its runs. */
export function partsPatternOf(log: string): string | undefined {
  return PARTS.get(basename(log));
}
