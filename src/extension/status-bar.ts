import * as vscode from 'vscode';
import { describeStatus } from '../api';
import type { Sessions } from './sessions';

/** Shows what the active log's analysis has found, or what its models are doing. */
export function showStatus(sessions: Sessions): vscode.Disposable[] {
  const item = vscode.window.createStatusBarItem('untold', vscode.StatusBarAlignment.Left);
  item.name = 'Untold';
  item.command = 'untold.overview';
  item.tooltip = 'Untold: show what was found in this log, and what was not checked';

  const update = (): void => {
    const session = sessions.active();
    if (!session || session.summaries.size === 0) {
      item.hide();
      return;
    }
    item.text = session.activity
      ? `$(loading~spin) ${session.activity}`
      : `$(comment-discussion) ${describeStatus(session.summaries.all())}`;
    item.show();
  };
  return [
    vscode.Disposable.from(item),
    vscode.window.tabGroups.onDidChangeTabs(update),
    sessions.onDidOpen((session) => session.onDidChange(update)),
  ];
}
