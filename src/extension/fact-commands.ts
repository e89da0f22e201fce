import { basename } from 'node:path';
import * as vscode from 'vscode';
import { entriesOf } from '../api';
import type { UserLabel } from '../store/user-labels';
import { refKey, refOf, type RunRef } from '../transcript/refs';
import { runTitle } from '../transcript/run';
import { excerpt } from '../transcript/text';
import { label } from './label-commands';
import type { LogSession } from './log-session';
import { answered } from './notify';

// What the user supplies where a log has no brief, task or outcome.

const MOST_OFFERED = 2000;

export async function setBrief(session: LogSession, ref: RunRef): Promise<void> {
  const { brief } = await (await session.service()).run(refOf(ref));
  const prompt =
    "What the user wanted and knew. In a reroll, a model plays the user from this. Leave it empty to use the log's own.";
  const text = await answered(
    vscode.window.showInputBox({ prompt, value: brief, ignoreFocusOut: true }),
  );
  await label(session, [[ref, { kind: 'brief', value: text.trim() || null }]]);
}

/** The runs that are not known to have passed, those that seem to be of the same task first. */
async function failureCandidates(
  session: LogSession,
  golden: RunRef,
): Promise<(vscode.QuickPickItem & { ref: RunRef })[]> {
  const service = await session.service();
  const own = (await entriesOf(service, golden.log)).find(
    ({ position }) => position === golden.run,
  );
  const items = [];
  for (const log of session.logs) {
    for (const entry of await entriesOf(service, log)) {
      const ref = { log, run: entry.position };
      if (entry.outcome === 'passed' || refKey(ref) === refKey(golden)) continue;
      const picked =
        own?.task === undefined ? entry.opening === own?.opening : entry.task === own.task;
      items.push({
        ref,
        picked,
        label: excerpt(runTitle(entry)),
        description: basename(log),
        detail: entry.opening,
      });
    }
  }
  return items.sort((a, b) => Number(b.picked) - Number(a.picked)).slice(0, MOST_OFFERED);
}

export async function markGolden(session: LogSession, golden: RunRef): Promise<void> {
  const service = await session.service();
  const candidates = await failureCandidates(session, golden);
  const options = {
    title: 'This run will count as passed. Which runs tried the same task, and failed?',
    canPickMany: true as const,
  };
  const failed =
    candidates.length > 0 ? await answered(vscode.window.showQuickPick(candidates, options)) : [];
  const { task = (await service.labelKey(golden)).slice(0, 6) } = await service.run(refOf(golden));
  const facts = (ref: RunRef, outcome: 'passed' | 'failed'): [RunRef, UserLabel][] => [
    [ref, { kind: 'task', value: task }],
    [ref, { kind: 'outcome', value: outcome }],
  ];
  await label(session, [
    ...facts(golden, 'passed'),
    ...failed.flatMap(({ ref }) => facts(ref, 'failed')),
  ]);
}
