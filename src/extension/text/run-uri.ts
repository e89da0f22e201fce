import { posix } from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod/v4';
import { tryParseJson } from '../../transcript/json';
import type { RunAddress } from '../../transcript/refs';
import { runTitle, type RunName } from '../../transcript/run';
import { excerpt } from '../../transcript/text';
import type { LogSession } from '../log-session';
import type { MaybeTracked, TrackedRun } from '../tracked-run';

export const RUN_SCHEME = 'untold';
export const RUN_LANGUAGE = 'untold-run';

const addressSchema = z.object({
  log: z.string(),
  run: z.number(),
  rollout: z.string().optional(),
  identity: z.string().optional(),
});

export const destinationSchema = addressSchema.extend({
  index: z.number().optional(),
  versus: addressSchema.optional(),
  finding: z.object({ rule: z.string(), index: z.number(), start: z.number() }).optional(),
});

type TrackedAddress = RunAddress & TrackedRun;

function encode({ log, run, rollout, identity }: TrackedAddress): string {
  return Buffer.from(JSON.stringify({ log, run, rollout, identity })).toString('base64url');
}

/** A URI whose path is for people to read, and whose query says which run it belongs to. */
export function uriAbout(address: TrackedAddress, scheme: string, name: string): vscode.Uri {
  // The folder path is included to tell apart logs with the same name, such as two results.json
  // files.
  const log = vscode.workspace.asRelativePath(address.log).replaceAll('\\', '/');
  const path = posix.join('/', log, name.replace(/[/\\]/g, '_'));
  return vscode.Uri.from({ scheme, path, query: encode(address) });
}

export async function runUri(
  session: LogSession,
  address: RunAddress,
  run: RunName,
): Promise<vscode.Uri> {
  const rollout = address.rollout === undefined ? '' : ` · rollout ${address.rollout.slice(0, 4)}`;
  // Two runs may share an id, so the position is added.
  const position = run.task === undefined && run.id !== undefined ? ` · run ${run.position}` : '';
  const name = `${excerpt(runTitle(run))}${position}${rollout}`;
  const tracked = { ...address, ...(await session.track(address)) };
  return uriAbout(tracked, RUN_SCHEME, `${name}.${RUN_LANGUAGE}`);
}

export function addressOf({ scheme, query }: vscode.Uri): MaybeTracked<RunAddress> | undefined {
  if (!scheme.startsWith(RUN_SCHEME)) return undefined;
  return addressSchema.safeParse(tryParseJson(Buffer.from(query, 'base64url').toString())).data;
}
