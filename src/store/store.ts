import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import * as z from 'zod/v4';
import { describeReadError } from '../formats/bytes/json-text';
import { STANDARD_INPUT } from '../formats/bytes/standard-input';
import { canonicalJson } from '../transcript/json';
import { CannotStore } from './cannot-store';
import { withLock } from './lock';
import { writeWhole } from './write-whole';

/** The version of every stored file. Any change to their shapes needs a new one, and a migration. */
const VERSION = 1;

const envelope = z.object({
  version: z.literal(VERSION, 'it was written by a newer Untold'),
  value: z.unknown(),
});

export const KEY_LENGTH = 32;
export const STORE_SUFFIX = '.untold';
/** The folder, in the working directory, that stores the results of all piped-in logs. */
export const PIPED_STORE = `stdin${STORE_SUFFIX}`;

const RUN_KEY = new RegExp(`^[\\da-f]{${KEY_LENGTH}}$`);
const STORED_FILE = /^[^.].*\.json$/;

/** The names of a run's folders. Identical runs share `scans`, so that a judge reads them once. */
export type RunKeys = Record<'scans' | 'rollouts' | 'labels', string>;

/** One kind of stored result, kept in a folder of its name. */
export interface Collection<Value> {
  name: string;
  schema: z.ZodType<Value>;
  /** Which of a run's keys it is stored under, if not `scans`. */
  keyedBy?: keyof RunKeys;
}

export interface Stored<Value> {
  values: Value[];
  /** One message for each file that could not be read. */
  problems: string[];
}

export function nothingStored<Value>(): Stored<Value> {
  return { values: [], problems: [] };
}

export function contentKey(value: unknown): string {
  return createHash('sha256').update(canonicalJson(value)).digest('hex').slice(0, KEY_LENGTH);
}

/** The names in a folder, or none if there is no such folder. */
function namesIn(folder: string): string[] {
  return existsSync(folder) && statSync(folder).isDirectory() ? readdirSync(folder).sort() : [];
}

/**
 * The results kept beside a log, in `<log>.untold/<collection>/<run key>/<name>.json`. Each is a file of
 * its own, so that a crash or a second writer can never damage one that is finished.
 */
export class Store {
  readonly folder: string;

  constructor(logPath: string) {
    this.folder = logPath === STANDARD_INPUT ? PIPED_STORE : logPath + STORE_SUFFIX;
  }

  exists(): boolean {
    return existsSync(this.folder);
  }

  has(collection: Collection<unknown>): boolean {
    return existsSync(join(this.folder, collection.name));
  }

  isEmpty(): boolean {
    return this.collections().length === 0;
  }

  /** The names of the collections that have a folder. */
  collections(): string[] {
    return namesIn(this.folder);
  }

  runKeys(collection: string): string[] {
    return namesIn(join(this.folder, collection)).filter((name) => RUN_KEY.test(name));
  }

  files(collection: string, runKey: string): string[] {
    const folder = join(this.folder, collection, runKey);
    return namesIn(folder)
      .filter((name) => STORED_FILE.test(name))
      .map((name) => join(folder, name));
  }

  /** @param isWanted Is given each name that a value was written under. */
  read<Value>(
    collection: Collection<Value>,
    runKey: string,
    isWanted: (name: string) => boolean = () => true,
  ): Stored<Value> {
    const stored = nothingStored<Value>();
    for (const path of this.files(collection.name, runKey)) {
      if (!isWanted(basename(path, '.json'))) continue;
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
      throw new CannotStore(cause);
    }
  }

  /**
   * Runs paid work under a lock, so that two processes do not pay for the same result. The work
   * should first check whether its result is already stored. It is not started if the folder cannot
   * be written.
   */
  exclusively<Result>(
    collection: Collection<unknown>,
    runKey: string,
    name: string,
    signal: AbortSignal,
    work: () => Promise<Result>,
  ): Promise<Result> {
    return withLock(join(this.folder, collection.name, runKey, `.${name}`), signal, work);
  }
}
