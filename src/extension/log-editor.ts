import { createBirpc, type BirpcReturn } from 'birpc';
import * as vscode from 'vscode';
import { LogNames, logsIn } from '../api';
import { excerpt } from '../transcript/text';
import { CHANNEL_OPTIONS, type Destination, type Host, type View } from '../webview/protocol';
import type { LogSession } from './log-session';
import { warn } from './notify';
import { VIEW_TYPES, type Sessions } from './sessions';
import { hostFor } from './view-host';
import { webviewHtml } from './webview-html';

interface OpenPanel {
  session: LogSession;
  view: BirpcReturn<View, Host>;
}

/** Matches the file names that package.json has Untold open by default. */
export const DEFAULT_LOG_NAME = /\.traj\.jsonl?(?:\.gz)?$/i;

export function openLog(uri: vscode.Uri, viewColumn?: vscode.ViewColumn): Thenable<unknown> {
  const viewType = DEFAULT_LOG_NAME.test(uri.path) ? VIEW_TYPES.byDefault : VIEW_TYPES.onRequest;
  const options = { preview: false, viewColumn };
  return vscode.commands.executeCommand('vscode.openWith', uri, viewType, options);
}

/**
 * The custom editor. It reads the file itself, since VS Code does not give extensions the text of a
 * large file.
 */
export class LogEditor implements vscode.CustomReadonlyEditorProvider {
  private readonly panels = new Map<vscode.WebviewPanel, OpenPanel>();

  constructor(
    private readonly sessions: Sessions,
    private readonly bundle: vscode.Uri,
  ) {}

  register(): vscode.Disposable[] {
    const options = { webviewOptions: { retainContextWhenHidden: true, enableFindWidget: true } };
    return Object.values(VIEW_TYPES).map((viewType) =>
      vscode.window.registerCustomEditorProvider(viewType, this, options),
    );
  }

  openCustomDocument(uri: vscode.Uri): vscode.CustomDocument {
    // A URI of another scheme, such as an old Git revision, has the same path but different
    // content.
    if (uri.scheme !== 'file')
      throw new Error('Untold reads logs from disk. Save this one as a file first.');
    return { uri, dispose: () => undefined };
  }

  resolveCustomEditor({ uri }: vscode.CustomDocument, panel: vscode.WebviewPanel): void {
    const session = this.sessions.own(uri.fsPath);
    const { webview } = panel;
    const host = hostFor(session, (logs) => this.openTogether(logs));
    const view = createBirpc<View, Host>(host, {
      ...CHANNEL_OPTIONS,
      eventNames: ['reveal', 'refresh', 'stepToFinding'],
      post: (message) => void webview.postMessage(message),
      on: (listener) => webview.onDidReceiveMessage(listener),
    });
    const changes = session.onDidChange(({ topic }) => void view.refresh(topic));
    this.panels.set(panel, { session, view });
    panel.onDidDispose(() => {
      changes.dispose();
      this.panels.delete(panel);
    });
    webview.options = { enableScripts: true, localResourceRoots: [this.bundle] };
    webview.html = webviewHtml(webview, this.bundle);
  }

  /**
   * Shows a run in the session's editor, or the overview if there is no destination. Opens the
   * editor if needed.
   */
  async reveal(session: LogSession, destination: Destination | undefined): Promise<void> {
    const [panel, open] = this.panelOf(session) ?? [];
    if (panel && open) {
      panel.reveal();
      await open.view.reveal(destination ?? null);
    } else {
      session.start = destination;
      await openLog(vscode.Uri.file(session.path));
    }
  }

  async stepToFinding(session: LogSession, direction: 1 | -1): Promise<void> {
    await this.panelOf(session)?.[1].view.stepToFinding(direction);
  }

  /** Opens one editor on these logs. */
  async openTogether([first, ...others]: readonly string[]): Promise<void> {
    if (first === undefined) return;
    await this.sessions.using(this.sessions.own(first), async (session) => {
      await openLog(vscode.Uri.file(first));
      for (const log of others) await session.add(log);
    });
  }

  /** Opens one editor on the logs in a folder, under the name of the first. */
  async openFolder(folder: string): Promise<void> {
    const paths = logsIn(folder);
    const first = await this.firstLogOf(paths);
    if (!first)
      throw new Error(
        'That folder holds no log that Untold can read. Open one of its files in Untold to see why.',
      );
    await this.sessions.using(first, async (session) => {
      session.showFolder(folder);
      await openLog(vscode.Uri.file(session.path));
      await session.service();
    });
    const logNames = new LogNames(paths);
    const skipped = paths.filter((path) => !first.has(path)).map((path) => logNames.log(path));
    if (skipped.length > 0)
      warn(`These cannot be read as logs, and were left out: ${excerpt(skipped.join(', '), 300)}`);
  }

  private async firstLogOf(paths: readonly string[]): Promise<LogSession | undefined> {
    for (const path of paths) {
      const session = this.sessions.own(path);
      await this.sessions.using(session, () => session.service().catch(() => undefined));
      if (session.logs.includes(path)) return session;
    }
    return undefined;
  }

  private panelOf(session: LogSession): [vscode.WebviewPanel, OpenPanel] | undefined {
    return [...this.panels].find(([, candidate]) => candidate.session === session);
  }
}
