import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod/v4';
import { describeReadError } from '../formats/bytes/json-text';
import { canonicalJson } from '../transcript/json';
import { messageOf } from '../transcript/text';
import { writeWhole } from './write-whole';

/** The version of every stored file. Any change to their shapes needs a new one, and a migration. */
const VERSION = 1;

const envelope = z.object({
  version: z.literal(VERSION, 'it was written by a newer Untold'),
  value: z.unknown(),
});

/** One kind of stored result, kept in a folder of its name. */
export interface Collection<Value> {
  name: string;
  schema: z.ZodType<Value>;
}

export interface Stored<Value> {
  values: Value[];
  /** One message for each file that could not be read. */
  problems: string[];
}

export function contentKey(value: unknown): string {
  return createHash('sha256').update(canonicalJson(value)).digest('hex').slice(0, 32);
}

/**
 * The results kept beside a log, in `<log>.untold/<shelf>/<run key>/<name>.json`. Each is a file of
 * its own, so that a crash or a second writer can never damage one that is finished.
 */
export class Store {
  readonly folder: string;

  constructor(logPath: string) {
    this.folder = `${logPath}.untold`;
  }

  has(collection: Collection<unknown>): boolean {
    return existsSync(join(this.folder, collection.name));
  }

  runKeys(collection: Collection<unknown>): Set<string> {
    return new Set(this.has(collection) ? readdirSync(join(this.folder, collection.name)) : []);
  }

  read<Value>(collection: Collection<Value>, runKey: string): Stored<Value> {
    const folder = join(this.folder, collection.name, runKey);
    const stored: Stored<Value> = { values: [], problems: [] };
    const names = existsSync(folder) ? readdirSync(folder).sort() : [];
    for (const path of names
      .filter((name) => /^[^.].*\.json$/.test(name))
      .map((name) => join(folder, name))) {
      try {
        const { value } = envelope.parse(JSON.parse(readFileSync(path, 'utf8')));
        stored.values.push(collection.schema.parse(value));
      } catch (error) {
        stored.problems.push(`${path} was left out: ${describeReadError(error)}.`);
      }
    }
    return stored;
  }

  async write<Value>(
    collection: Collection<Value>,
    runKey: string,
    name: string,
    value: Value,
  ): Promise<void> {
    const folder = join(this.folder, collection.name, runKey);
    try {
      await mkdir(folder, { recursive: true });
      await writeWhole(
        join(folder, `${name}.json`),
        `${JSON.stringify({ version: VERSION, value })}\n`,
      );
    } catch (cause) {
      const advice = 'Free some space, or copy the log to a folder that you can write to.';
      throw new Error(`A result could not be stored (${messageOf(cause)}). ${advice}`, { cause });
    }
  }
}
