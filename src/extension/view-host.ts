import * as vscode from 'vscode';
import {
  conclusionsOf,
  countOutOfDateRollouts,
  describeOutOfDateRollouts,
  listExperiments,
  listRollouts,
  LogNames,
  measureAgreement,
  resultsToShow,
  saveTrials,
} from '../api';
import { groupBy } from '../transcript/group-by';
import { distinctRefs, refKey, type RunRef } from '../transcript/refs';
import { VIEW_COMMANDS, type Destination, type Host, type Notices } from '../webview/protocol';
import { saveAsCheck } from './ask-commands';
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

/** Notes which run the view shows, so that it can be followed when the log changes. */
async function show(session: LogSession, destination: Destination | undefined): Promise<void> {
  session.showing = destination;
  const tracked = destination && (await session.track(destination).catch(() => undefined));
  if (tracked && session.showing === destination) session.showing = { ...destination, ...tracked };
}

/** The shown run's new position, if it has moved in its log. */
async function followShown(session: LogSession): Promise<Destination | undefined> {
  const { showing } = session;
  if (!showing) return undefined;
  const { log, run, rollout, index, tab } = showing;
  const now = await session.find(showing).catch(() => showing);
  if (session.showing !== showing) return undefined;
  if (now && refKey(now) !== refKey(showing)) return { ...now, rollout, index, tab };
  // If the run is gone, the view shows the run that now has its position.
  if (!now) await show(session, { log, run, index, tab });
  return undefined;
}

/**
 * The shown run's identity, if `ref` is that run. The view gives only a position, which is out of
 * date while a changed log is being read.
 */
function identityIfShown({ showing }: LogSession, ref: Partial<RunRef>): string | undefined {
  return showing && showing.log === ref.log && showing.run === ref.run
    ? showing.identity
    : undefined;
}

/** Answers the questions of a log's webview. */
export function hostFor(
  session: LogSession,
  openTogether: (logs: string[]) => Promise<void>,
): Host {
  return {
    async open() {
      const service = await session.service();
      const start = session.start ?? (await followShown(session));
      const [log = session.path] = session.logs;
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
          checks: await service.savedChecks(path),
          ...(await service.info(path)),
        })),
      );
    },

    entries: async (log, from) => (await session.service()).entries(log, from),
    summaries: (generation, read) => Promise.resolve(session.summaries.since(generation, read)),
    activity: () => Promise.resolve(session.activity ?? null),
    search: async (text, refs) => (await session.service()).search(text, refs),
    packedRun: async (address) => (await session.service()).packedRun(address, session.judgeChoice),
    packedHighlights: async (address) =>
      (await session.service()).packedHighlights(address, session.judgeChoice),
    packedAnalysis: async (address) =>
      (await session.service()).packedAnalysis(address, session.optionsFor(address)),
    comparison: async (left, right) =>
      (await session.service()).compare(left, right, session.judgeChoice),
    async label(ref, given) {
      try {
        const identity = identityIfShown(session, ref) ?? (await session.track(ref)).identity;
        await label(session, [[{ ...ref, identity }, given]]);
      } catch (error) {
        void showFailure(error);
      }
    },
    ask(question, earlier) {
      void vscode.commands.executeCommand('untold.ask', {
        question,
        earlier: earlier ?? undefined,
      });
    },
    saveCheck: (question) =>
      saveAsCheck(session, question).catch((error: unknown) => void showFailure(error)),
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
      return {
        conclusions: conclusionsOf(records),
        rows: resultsToShow(records),
        runs: Object.fromEntries(runs),
        outOfDate,
      };
    },

    experiments: async () => listExperiments(await session.service(), session.logs),

    async openVariants(log, variants) {
      try {
        const service = await session.service();
        const saving = variants.map(({ variant, ids }) => saveTrials(service, log, variant, ids));
        await openTogether(await Promise.all(saving));
      } catch (error) {
        void showFailure(error);
      }
    },

    agreement: async (refs, raters) =>
      measureAgreement(await session.service(), refs, raters, session.judgeChoice),

    showing(destination) {
      void show(session, destination ?? undefined);
    },

    execute(command, destination) {
      if (!VIEW_COMMANDS.includes(command)) return;
      const identity = identityIfShown(session, destination);
      void vscode.commands.executeCommand(`untold.${command}`, { ...destination, identity });
    },
  };
}
