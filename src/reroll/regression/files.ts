import { mkdir, readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PASSED_OVER } from '../../store/passed-over';
import { identifierWords, messageOf } from '../../transcript/text';
import type { TestFile } from './schema';
import type { TestProblem } from './yaml';

export const TEST_ENDING = '.untold.yaml';

const LARGEST_TEST_MB = 2;
const LARGEST_TEST = LARGEST_TEST_MB * 2 ** 20;
const TOO_LARGE = `larger than the limit of ${LARGEST_TEST_MB} MB for a test`;
const LONGEST_FILE_NAME = 60;
const YAML_NAME = /\.ya?ml$/i;
const TEST_NAME = /\.untold\.ya?ml$/i;

export interface SavedTest {
  path: string;
  test: TestFile;
  /** The line of its expectations, counted from 1. */
  line: number;
}

export type UnreadableTest = TestProblem & { path: string };

/** The YAML library takes a while to load, and few commands need it. */
function loadYaml(): Promise<typeof import('./yaml')> {
  return import('./yaml');
}

/** The tests in a folder and below it, and the other YAML files there. Links to folders are not followed. */
export async function findTestFiles(
  folder: string,
): Promise<{ tests: string[]; others: string[] }> {
  const found = await yamlFilesIn(folder);
  return {
    tests: found.filter((path) => TEST_NAME.test(path)),
    others: found.filter((path) => !TEST_NAME.test(path)),
  };
}

async function yamlFilesIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  const files: string[] = [];
  for (const entry of entries.sort((a, b) => a.name.localeCompare(b.name))) {
    const path = join(folder, entry.name);
    if (PASSED_OVER.test(entry.name)) continue;
    if (entry.isDirectory()) files.push(...(await yamlFilesIn(path)));
    else if (YAML_NAME.test(entry.name)) files.push(path);
  }
  return files;
}

async function readText(path: string): Promise<string> {
  const file = await stat(path).catch(() => undefined);
  if (!file?.isFile()) throw new Error('There is no such file.');
  if (file.size > LARGEST_TEST) throw new Error(`This file is ${TOO_LARGE}.`);
  const bytes = await readFile(path);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Error('This file is not in UTF-8. Save it in that encoding.');
  }
}

export async function readTestFile(path: string): Promise<SavedTest | UnreadableTest> {
  try {
    const { parseTest } = await loadYaml();
    return { path, ...parseTest(await readText(path)) };
  } catch (error) {
    return { path, line: 1, message: messageOf(error) };
  }
}

/** Writes a test under an unused file name, since an existing test may have been edited by hand. */
export async function writeTestFile(folder: string, test: TestFile): Promise<string> {
  const { parseTest, writeTest } = await loadYaml();
  const text = writeTest(test);
  if (Buffer.byteLength(text) > LARGEST_TEST) throw new Error(`This run is ${TOO_LARGE}.`);
  const read = parseTest(text);
  if ('message' in read) throw new Error(`This run cannot be saved as a test. ${read.message}`);

  await mkdir(folder, { recursive: true });
  const stem = Array.from(identifierWords(test.name).join('-'))
    .slice(0, LONGEST_FILE_NAME)
    .join('');
  for (let count = 1; ; count++) {
    const path = join(folder, `${stem}${count > 1 ? `-${count}` : ''}${TEST_ENDING}`);
    try {
      await writeFile(path, text, { flag: 'wx' });
      return path;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      if ((await readText(path).catch(() => undefined)) === text) return path;
    }
  }
}
