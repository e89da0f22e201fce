import { Command } from 'commander';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { checkConfigFile, readConfigFile } from '../api';
import type { LogOptions } from './options';
import { configOf } from './logs';
import { note } from './output';

async function serveLogs(paths: string[], { config, mask = true }: LogOptions): Promise<void> {
  if (paths.includes('-'))
    throw new Error('Standard input carries the MCP messages, so it cannot be a log. Name a file.');
  const missing = paths.find((path) => !existsSync(path));
  if (missing !== undefined)
    throw new Error(
      `${resolve(missing)} does not exist. In a client's settings, give a full path.`,
    );
  if (config !== undefined) checkConfigFile(readConfigFile(config));
  if (process.stdin.isTTY)
    note(
      "Waiting for an MCP client. Add this command to your assistant's MCP settings, which then starts it. Ctrl+C ends it.",
    );

  // The build keeps this in a bundle of its own.
  const { serve } = await import('../mcp/server');
  await serve(
    { paths: () => paths, isMasking: () => mask, configOf: (log) => configOf(log, config) },
    join(__dirname, 'worker.js'),
  );
}

export const mcp = new Command('mcp')
  .description('let a coding assistant read these logs, over MCP on standard input and output')
  .argument('<path...>', 'the files and folders to serve')
  .option('--config <file>', 'use this in place of the nearest untold.config.json')
  .option('--no-mask', 'leave personal data and secrets in the answers')
  .action(serveLogs);
