import * as vscode from 'vscode';
import {
  countOutOfDateRollouts,
  describeOutOfDateRollouts,
  listRollouts,
  LogNames,
  resultsOf,
} from '../api';
import { groupBy } from '../transcript/group-by';
import { distinctRefs } from '../transcript/refs';
import { VIEW_COMMANDS, type Host, type Notices } from '../webview/protocol';
import { label } from './label-commands';
import type { LogSession } from './log-session';
import { showFailure } from './notify';
import { confirmTools } from './tool-commands';

function noticesOf({ path: own, logs, unreadable, configs }: LogSession): Notices {
  const names = new LogNames([...logs, ...unreadable.keys()]);
  return {
    unreadable: [...unreadable].map(([path, reason]) => {
      return { path, name: names.log(path), reason, isOwn: path === own };
    }),
    configErrors: configs.flatMap(({ path, errors }) => {
      return errors.map((error) => ({ name: vscode.workspace.asRelativePath(path), ...error }));
    }),
  };
}

/** Answers the questions of a log's webview. */
export function hostFor(session: LogSession): Host {
  return {
    async open() {
      const service = await session.service();
      const {
        start,
        logs: [log = session.path],
      } = session;
      session.start = undefined;
      return { log, start, runCount: await service.runCount(log), ...noticesOf(session) };
    },

    async logs() {
      const service = await session.service();
      const logNames = new LogNames(session.logs);
      return Promise.all(
        session.logs.map(async (path) => ({
          path,
          name: logNames.log(path),
          ...(await service.info(path)),
        })),
      );
    },

    entries: async (log, from) => (await session.service()).entries(log, from),
    summaries: (generation, read) => Promise.resolve(session.summaries.since(generation, read)),
    activity: () => Promise.resolve(session.activity ?? null),
    search: async (text, refs) => (await session.service()).search(text, refs),
    packedContent: async (address) =>
      (await session.service()).packedContent(address, session.judgeChoice),
    packedAnalysis: async (address) =>
      (await session.service()).packedAnalysis(address, session.optionsFor(address)),
    comparison: async (left, right) =>
      (await session.service()).compare(left, right, session.judgeChoice),
    label: (ref, given) =>
      label(session, [[ref, given]]).catch((error: unknown) => void showFailure(error)),
    confirmTools: (kinds) =>
      confirmTools(session, kinds).catch((error: unknown) => void showFailure(error)),

    async rollouts(ref) {
      const { values, problems, outOfDate } = await (await session.service()).rollouts(ref);
      return {
        rollouts: values
          .filter(({ variation }) => !variation)
          .map((rollout) => ({ ...rollout, messages: undefined })),
        problems: outOfDate > 0 ? [describeOutOfDateRollouts(outOfDate), ...problems] : problems,
      };
    },

    async results() {
      const service = await session.service();
      const records = await listRollouts(service, session.logs);
      const outOfDate = await countOutOfDateRollouts(service, session.logs);
      const runs = [...groupBy(records, ({ arm }) => arm)].map(
        ([arm, members]) => [arm, distinctRefs(members)] as const,
      );
      return { rows: resultsOf(records), runs: Object.fromEntries(runs), outOfDate };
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
