import * as vscode from 'vscode';
import { resultsOf } from '../reroll/results';
import { Naming } from '../study/naming';
import { distinctRefs } from '../study/refs';
import { observationsOf } from '../study/study';
import { groupBy } from '../transcript/group-by';
import { VIEW_COMMANDS, type Host } from '../webview/protocol';
import { label } from './label-commands';
import type { LogSession } from './log-session';
import { showFailure } from './notify';
import { confirmTools } from './tool-commands';

/** Answers the questions of a log's webview. */
export function hostFor(session: LogSession): Host {
  return {
    async open() {
      const runCount = await (await session.study()).runCount(session.path);
      const { start } = session;
      session.start = undefined;
      return { log: session.path, start, runCount };
    },

    async logs() {
      const study = await session.study();
      const naming = new Naming(session.logs);
      return Promise.all(
        session.logs.map(async (path) => ({
          path,
          name: naming.log(path),
          ...(await study.catalogue(path)),
        })),
      );
    },

    entries: async (log, from) => (await session.study()).entries(log, from),
    digests: (edition, read) => Promise.resolve(session.digests.since(edition, read)),
    activity: () => Promise.resolve(session.activity ?? null),
    search: async (text, refs) => (await session.study()).search(text, refs),
    packedContent: async (address) => (await session.study()).packedContent(address, session.probe),
    packedAnalysis: async (address) =>
      (await session.study()).packedAnalysis(address, session.lensOn(address)),
    comparison: async (left, right) => (await session.study()).compare(left, right, session.probe),
    label: (ref, given) =>
      label(session, [[ref, given]]).catch((error: unknown) => void showFailure(error)),
    confirmTools: (kinds) =>
      confirmTools(session, kinds).catch((error: unknown) => void showFailure(error)),

    async rollouts(ref) {
      const { values, problems } = await (await session.study()).rollouts(ref);
      return {
        rollouts: values
          .filter(({ variation }) => !variation)
          .map((rollout) => ({ ...rollout, messages: undefined })),
        problems,
      };
    },

    async results() {
      const observations = await observationsOf(await session.study(), session.logs);
      const runs = [...groupBy(observations, ({ arm }) => arm)].map(
        ([arm, members]) => [arm, distinctRefs(members)] as const,
      );
      return { rows: resultsOf(observations), runs: Object.fromEntries(runs) };
    },

    showing(destination) {
      session.showing = destination ?? undefined;
    },

    execute(command, destination) {
      if (VIEW_COMMANDS.includes(command))
        void vscode.commands.executeCommand(`untold.${command}`, destination);
    },
  };
}
