import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod/v4';
import type { Json } from '../../transcript/json';
import { describeReadError, parseFile } from '../bytes/json-text';
import { asText, listAt, objectAt } from '../fields';
import { recordsInOwnFiles, type Records } from './records';

// Logs that keep part of each run in files beside the one that is opened.

/** Null if there is no such file. */
export function parseNeighbour(path: string): Json {
  try {
    return existsSync(path) ? parseFile(path) : null;
  } catch (cause) {
    throw new Error(`${basename(path)}: ${describeReadError(cause)}`, { cause });
  }
}

/** tau2's `results.json` may hold only the header, with a file for each run in `simulations/`. */
export function withSimulationFiles(path: string, headerOnly: Json): Records {
  const folder = join(dirname(path), 'simulations');
  const header = objectAt(headerOnly);
  const listed = listAt(header.simulation_index).map(
    (entry) => `${basename(asText(objectAt(entry).id))}.json`,
  );
  const present = existsSync(folder)
    ? readdirSync(folder).filter((name) => /^[^.].*\.json$/.test(name))
    : [];
  const read = (name: string): Json => {
    const record = parseNeighbour(join(folder, name));
    if (record === null) throw new Error(`simulations/${name} is missing`);
    return record;
  };
  return recordsInOwnFiles([...new Set([...listed, ...present.sort()])], read, header);
}

const sandboxContext = z.object({
  _dbs: z.object({
    SANDBOX: z.array(z.looseObject({ sender: z.unknown(), recipient: z.unknown() })),
  }),
});

/** The simulated user's instructions are its last system message: earlier ones open example dialogues. */
function briefIn(context: Json): Json {
  const messages = sandboxContext.safeParse(context).data?._dbs.SANDBOX;
  const brief = messages?.findLast(
    ({ sender, recipient }) => sender === 'SYSTEM' && recipient === 'USER',
  );
  return (brief?.content ?? null) as Json;
}

export function withSandboxConversations(path: string, results: Records): Records {
  const read = (position: number): Json => {
    const result = results.read(position);
    // The name comes from the log, and must not lead out of its folder.
    const name = basename(asText(objectAt(result).name)).replace(/^\.+$/, '_');
    const inFolder = (file: string): Json =>
      parseNeighbour(join(dirname(path), 'trajectories', name, file));
    return {
      result,
      brief: briefIn(inFolder('execution_context.json')),
      conversation: inFolder('conversation.json'),
    };
  };
  return { ...results, read };
}
