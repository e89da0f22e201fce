import { statSync } from 'node:fs';
import * as vscode from 'vscode';
import { checkConfigFile, LOG_NAME } from '../api';
import type { ScannerName } from '../scanners/registry';
import { refOf } from '../transcript/refs';
import type { Destination } from '../webview/protocol';
import { ask, askChecks } from './ask-commands';
import { readReviewBatch, writeReviewBatch } from './batch-commands';
import type { Examples } from './examples';
import { markGolden, removeMarks } from './fact-commands';
import { judge, toggleProbe } from './judge-command';
import { setCause, setFault, undoLabel, writeNote } from './label-commands';
import { addLogs, saveReport, saveRollouts, showInfoDis } from './log-commands';
import { openLog, type LogEditor } from './log-editor';
import type { LogSession } from './log-session';
import { answered, showFailure } from './notify';
import type { Keys } from './providers/keys';
import { Models } from './providers/models';
import { setUpModels } from './providers/set-up';
import { Spending } from './providers/spending';
import { rerollBatch } from './rerolls/batch';
import { chooseGolden } from './rerolls/choose-golden';
import type { Drafts } from './rerolls/drafts';
import { editBrief } from './rerolls/edit-brief';
import { experimentOnLog } from './rerolls/experiment';
import { locateTurn } from './rerolls/locate';
import { prepareReroll } from './rerolls/prepare';
import { rolloutSettingsOf, type RolloutCommand } from './rerolls/rollouts';
import { runReroll } from './rerolls/run';
import { testFix } from './rerolls/test-fix';
import { reviewAgain, reviewLog } from './review-commands';
import type { Sessions } from './sessions';
import type { SampleDocuments } from './testing/sample-documents';
import { saveAsTest } from './testing/save-test';
import type { TestExplorer } from './testing/test-explorer';
import { openRunAsText, revealInSource } from './text/opening';
import { destinationSchema } from './text/run-uri';
import { setToolKind } from './tool-commands';

export interface Services {
  sessions: Sessions;
  editor: LogEditor;
  drafts: Drafts;
  keys: Keys;
  examples: Examples;
  tests: TestExplorer;
  samples: SampleDocuments;
  output: vscode.LogOutputChannel;
  /** The folder that the extension is installed in. */
  home: vscode.Uri;
}

type Handler = (argument: unknown) => unknown;
type LogHandler = (session: LogSession, argument: unknown) => unknown;
type RunHandler = (session: LogSession, destination: Destination) => unknown;

async function rolloutCommand(
  { keys, home, editor }: Services,
  session: LogSession,
): Promise<RolloutCommand> {
  // A broken configuration stops the command, because its tool kinds decide how a rollout is scored
  // and which calls need approval.
  session.configs.forEach(checkConfigFile);
  const models = await Models.connect(keys);
  const bridgeScript = vscode.Uri.joinPath(home, 'bridge', 'main.py').fsPath;
  const spending = new Spending(session);
  return {
    session,
    editor,
    provider: models.provider,
    spending,
    settings: rolloutSettingsOf(models, spending.budget, bridgeScript),
  };
}

/** Commands about one run: the one that they are given, or else the one in the active tab. */
function runCommands(services: Services): Record<string, RunHandler> {
  const { editor, drafts, keys } = services;
  const judging =
    (scanner: ScannerName): RunHandler =>
    async (session, destination) =>
      judge(session, [refOf(destination)], scanner, await Models.connect(keys));
  return {
    ...{ openRunAsText, revealInSource, setCause, setFault, setToolKind, writeNote },
    markGolden,
    setBrief: (session, destination) => editBrief(session, refOf(destination), keys),
    reveal: (session, destination) => editor.reveal(session, destination),
    compare: (session, destination) =>
      editor.reveal(session, { ...refOf(destination), tab: 'compare' }),
    reroll: (session, destination) => prepareReroll(session, destination, drafts, keys),
    testFix: async (session, destination) =>
      testFix(await rolloutCommand(services, session), destination),
    saveTest: (session, destination) => saveAsTest(session, destination, services.tests),
    locate: async (session, destination) =>
      locateTurn(await rolloutCommand(services, session), destination),
    rerollWithControls: async (session, destination) =>
      rerollBatch(await rolloutCommand(services, session), refOf(destination)),
    chooseGolden: (session, destination) => chooseGolden(session, refOf(destination)),
    judgeRun: judging('probe'),
    reviewRun: judging('review'),
  };
}

/** Commands about the logs of the active tab. */
function logCommands(services: Services): Record<string, LogHandler> {
  const { editor, keys } = services;
  return {
    ...{
      undoLabel,
      removeMarks,
      exportRollouts: saveRollouts,
      addLog: addLogs,
      report: saveReport,
      infoDis: showInfoDis,
    },
    ...{ toggleProbe, writeReviewBatch, readReviewBatch },
    overview: (session) => editor.reveal(session, undefined),
    reload: (session) => session.reload(),
    nextFinding: (session) => editor.stepToFinding(session, 1),
    previousFinding: (session) => editor.stepToFinding(session, -1),
    judgeLog: async (session) =>
      judge(session, await session.refs(), 'probe', await Models.connect(keys)),
    reviewLog: async (session) => reviewLog(session, await Models.connect(keys)),
    async ask(session, argument) {
      await editor.reveal(session, undefined);
      await ask(session, argument, await Models.connect(keys));
    },
    askChecks: async (session) => askChecks(session, await Models.connect(keys)),
    reviewAgain: async (session) => reviewAgain(session, await Models.connect(keys)),
    rerollAll: async (session) => rerollBatch(await rolloutCommand(services, session), undefined),
    experiment: async (session) => experimentOnLog(await rolloutCommand(services, session)),
  };
}

async function uriToOpen(argument: unknown): Promise<vscode.Uri> {
  if (argument instanceof vscode.Uri) return argument;
  const active = vscode.window.activeTextEditor?.document.uri;
  if (active?.scheme === 'file' && LOG_NAME.test(active.path)) return active;
  return answered(
    vscode.window.showOpenDialog({ title: 'Open a log in Untold' }).then((uris) => uris?.[0]),
  );
}

function otherCommands(services: Services): Record<string, Handler> {
  const { sessions, editor, drafts, keys, examples } = services;
  return {
    async open(argument) {
      const uri = await uriToOpen(argument);
      await (statSync(uri.fsPath).isDirectory() ? editor.openFolder(uri.fsPath) : openLog(uri));
    },
    openExample: () => examples.openAgentLog(),
    openExampleFolder: () => examples.openAgentFolder(),
    openBenchmarkExample: () => examples.openBenchmarkLog(),
    reopenAsText: () => vscode.commands.executeCommand('workbench.action.reopenTextEditor'),
    removeLog(argument) {
      const { log } = destinationSchema.parse(argument);
      const session = sessions.of(log);
      if (log !== session.path) session.remove(log);
    },
    openSample: (id) => services.samples.show(id),
    setUpModels: () => setUpModels(keys),
    async runReroll() {
      const draft = await drafts.current();
      await sessions.using(sessions.of(draft.run.log), async (session) =>
        runReroll(await rolloutCommand(services, session), draft),
      );
    },
  };
}

export function registerCommands(services: Services): vscode.Disposable[] {
  const { sessions, output } = services;
  const handlers = otherCommands(services);
  for (const [name, handler] of Object.entries(runCommands(services))) {
    handlers[name] = async (argument) => {
      const given = destinationSchema.safeParse(argument).data ?? sessions.activeRun();
      if (!given)
        throw new Error(
          'This command works on one run. Open a log in Untold, and choose a run in its list first.',
        );
      const { identity, ...destination } = given;
      await sessions.using(sessions.of(given.log), async (session) => {
        const ref = await session.locate({ ...destination, identity });
        await handler(session, { ...destination, ...ref });
      });
    };
  }
  for (const [name, handler] of Object.entries(logCommands(services))) {
    handlers[name] = async (argument) => {
      const session = sessions.active();
      if (!session)
        throw new Error(
          'This command needs an open log. Run “Untold: Open Log in Untold” or “Untold: Open the Example” first.',
        );
      await sessions.using(session, () => handler(session, argument));
    };
  }
  return Object.entries(handlers).map(([name, handler]) =>
    vscode.commands.registerCommand(`untold.${name}`, async (argument: unknown) => {
      try {
        await handler(argument);
      } catch (error) {
        output.warn(`${name}: ${String(error)}`);
        void showFailure(error);
      }
    }),
  );
}
