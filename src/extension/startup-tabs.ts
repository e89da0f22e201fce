import * as vscode from 'vscode';
import { DEFAULT_LOG_NAME, openLog } from './log-editor';
import { allTabs } from './sessions';

const KEY = 'logsShownAsText';

type TextTab = vscode.Tab & { input: vscode.TabInputText };

function isLogAsText(tab: vscode.Tab): tab is TextTab {
  const { input } = tab;
  if (!(input instanceof vscode.TabInputText)) return false;
  return input.uri.scheme === 'file' && DEFAULT_LOG_NAME.test(input.uri.path);
}

function prefersAnotherEditor(): boolean {
  const associations = vscode.workspace
    .getConfiguration('workbench')
    .get<Record<string, string>>('editorAssociations', {});
  return Object.entries(associations).some(
    ([glob, editor]) => /\.traj\.|^\*\.jsonl?$/.test(glob) && !editor.startsWith('untold.'),
  );
}

async function reopenInUntold(tabs: readonly TextTab[]): Promise<void> {
  for (const { input, group } of tabs) {
    await openLog(input.uri, group.viewColumn);
    // The tabs are looked up again, because opening one may replace the other `Tab` objects.
    const asText = allTabs().filter(
      (tab) => isLogAsText(tab) && !tab.isDirty && tab.input.uri.path === input.uri.path,
    );
    await vscode.window.tabGroups.close(asText, true);
  }
}

/**
 * VS Code shows a log as text if it is opened before the window knows of Untold's editor. This
 * reopens such logs, but not those that the user had as text when the window last closed.
 */
export function reopenStartupLogs(memory: vscode.Memento): vscode.Disposable {
  const chosen = memory.get<string[]>(KEY, []);
  const unintended = allTabs()
    .filter(isLogAsText)
    .filter(({ input, isDirty }) => !isDirty && !chosen.includes(input.uri.path));
  if (!prefersAnotherEditor()) void reopenInUntold(unintended);
  return vscode.window.tabGroups.onDidChangeTabs(() => {
    const paths = allTabs()
      .filter(isLogAsText)
      .map(({ input }) => input.uri.path);
    void memory.update(KEY, paths.length > 0 ? paths : undefined);
  });
}
