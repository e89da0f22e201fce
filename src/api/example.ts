import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';

const AGENT_FOLDER = 'support-agent';
const AGENT_LOG = 'made-up-chats.traj.jsonl';
const BENCHMARK_LOG = 'made-up-bike-hire.traj.json';

/** A file that is already there is kept, since the user may have edited it. */
function copyInto(folder: string, file: string): string {
  const copy = join(folder, basename(file));
  mkdirSync(folder, { recursive: true });
  // Copying the file itself would keep the permissions of a read-only installation.
  if (!existsSync(copy)) writeFileSync(copy, readFileSync(file));
  return copy;
}

/** Copies the made-up support agent out of Untold's folder, and returns the path of its log. */
export function copyAgentExample(home: string, folder: string): string {
  const source = join(home, 'examples', AGENT_FOLDER);
  for (const entry of readdirSync(source, { withFileTypes: true })) {
    if (entry.isFile()) copyInto(folder, join(source, entry.name));
  }
  return join(folder, AGENT_LOG);
}

/** Copies the made-up graded log out of Untold's folder, and returns its path. */
export function copyBenchmarkExample(home: string, folder: string): string {
  return copyInto(folder, join(home, 'examples', BENCHMARK_LOG));
}
