import { dirname, resolve } from 'node:path';
import { findConfig } from '../study/config';
import type { Digest } from '../study/figures/digest';
import {
  isUnconfirmed,
  KIND_MEANINGS,
  summariseTools,
  type KindSource,
  type ToolSummary,
} from '../study/figures/tools';
import { configPathFor, saveToolKinds, type ToolEntry } from '../study/save-tool-kinds';
import type { Study } from '../study/study';
import { groupBy } from '../transcript/group-by';
import { counted, excerpt } from '../transcript/text';
import { refsOf, throughPass, withLogs, type Log } from './logs';
import { logCommand, type LogOptions } from './options';
import { note, print, printJson } from './output';

interface ToolsOptions extends LogOptions {
  save?: boolean;
}

const SOURCES: Record<KindSource, string> = {
  config: 'set in untold.config.json',
  known: 'from the log or a known benchmark',
  review: 'from the review',
  guess: 'guessed',
};

/** The file that the log was opened with, or else the place for a new one. */
function configOf({ path }: Log, { config }: ToolsOptions): string {
  return resolve(config ?? findConfig(dirname(path)) ?? findConfig('.') ?? configPathFor(path));
}

async function toolsOf(study: Study, logs: readonly Log[]): Promise<ToolSummary[]> {
  const runs: Pick<Digest, 'tools'>[] = [];
  const digests = throughPass((requests) => study.digests(requests), refsOf(logs), {
    kind: 'judge',
  });
  for await (const [, { tools }] of digests) runs.push({ tools });
  return summariseTools(runs);
}

function printTable(tools: readonly ToolSummary[]): void {
  const rows = tools.map(({ name, kinds, source }) => ({
    name: excerpt(name),
    kind: kinds.join(' or '),
    source: SOURCES[source],
  }));
  const widthOf = (column: 'name' | 'kind'): number =>
    rows.reduce((widest, row) => Math.max(widest, row[column].length), 0);
  const [nameWidth, kindWidth] = [widthOf('name'), widthOf('kind')];
  for (const { name, kind, source } of rows)
    print(`${name.padEnd(nameWidth)}  ${kind.padEnd(kindWidth)}  ${source}`);
  const meanings = Object.entries(KIND_MEANINGS).map(([kind, meaning]) => `  ${kind}: ${meaning}`);
  note(tools.length > 0 ? ['', ...meanings, ''].join('\n') : 'No run calls a tool.');
}

async function confirm(
  tools: readonly ToolSummary[],
  config: string,
  shouldSave: boolean,
): Promise<void> {
  const unconfirmed = tools.filter(isUnconfirmed);
  const entries = unconfirmed.flatMap(({ name, kind }): ToolEntry[] =>
    kind ? [[name, kind]] : [],
  );
  const count = counted(entries.length, 'tool kind');
  if (entries.length === 0) {
    if (shouldSave) note('No tool kind was left to save.');
  } else if (shouldSave) {
    await saveToolKinds(config, entries);
    note(`Saved ${count} in ${config}. Correct any wrong one there: it outranks a review.`);
  } else {
    note(
      `${count} to confirm. Add --save to write to ${config}, then correct any wrong one there.`,
    );
  }
  for (const { name } of unconfirmed.filter(({ kind }) => !kind)) {
    note(
      `--save leaves out ${excerpt(name)}, because its calls got different kinds. If one kind fits them all, add it under "tools" in ${config}.`,
    );
  }
}

async function listTools(study: Study, logs: Log[], options: ToolsOptions): Promise<void> {
  const byConfig = groupBy(logs, (log) => configOf(log, options));
  for (const [config, own] of byConfig) {
    const tools = await toolsOf(study, own);
    if (options.json) {
      for (const { name, kind = null, ...rest } of tools)
        printJson({ tool: name, kind, ...rest, config });
    } else {
      if (byConfig.size > 1) print(own.map(({ path }) => path).join(', '));
      printTable(tools);
    }
    await confirm(tools, config, options.save ?? false);
  }
}

export const tools = logCommand('tools')
  .description('list each tool, its kind (such as read or edit) and where the kind comes from')
  .option('--save', 'write the kinds that are guessed or come from a review to untold.config.json')
  .action(withLogs(listTools));
