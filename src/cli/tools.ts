import { resolve } from 'node:path';
import type { ToolEntry } from '../analysis/save-tool-kinds';
import type { KindSource, ToolSummary } from '../analysis/summaries/tools';
import { isUnconfirmed, KIND_MEANINGS, listTools, saveToolKinds, suggestedKind } from '../api';
import type { LogService } from '../api/service';
import { groupBy } from '../transcript/group-by';
import { counted, excerpt } from '../transcript/text';
import { configToEdit, refsOf, withLogs, type Log } from './logs';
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
  const isUnclear = (tool: ToolSummary): boolean => suggestedKind(tool) === undefined;
  const entries = unconfirmed.flatMap((tool): ToolEntry[] =>
    tool.kind && !isUnclear(tool) ? [[tool.name, tool.kind]] : [],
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
  for (const { name, kind } of unconfirmed.filter(isUnclear)) {
    const why = kind ? 'Untold cannot tell what it does' : 'its calls got different kinds';
    note(
      `--save leaves out ${excerpt(name)}, because ${why}. If one kind fits all its calls, add it under "tools" in ${config}.`,
    );
  }
}

async function printTools(service: LogService, logs: Log[], options: ToolsOptions): Promise<void> {
  const byConfig = groupBy(logs, ({ path }) => resolve(configToEdit(path, options.config)));
  for (const [config, own] of byConfig) {
    const tools = await listTools(service, refsOf(own));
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
  .action(withLogs(printTools));
