import * as vscode from 'vscode';
import type { ConfigFile, ConfigProblem } from '../../analysis/read-config';
import { findUnknownTools } from '../../api';
import { groupBy } from '../../transcript/group-by';
import type { LogSession } from '../log-session';
import type { Sessions } from '../sessions';
import { onLine } from './diagnostics';

interface FileProblems extends ConfigFile {
  unknownTools: ConfigProblem[];
}

/**
 * Keeps the errors of the open logs' configuration files in Problems. Several views may share one
 * file, so a tool counts as unknown only if none of them has it.
 */
export function showConfigProblems(
  sessions: Sessions,
  output: vscode.LogOutputChannel,
): vscode.Disposable[] {
  const collection = vscode.languages.createDiagnosticCollection('untold-config');
  const found = new Map<LogSession, FileProblems[]>();

  const publish = (): void => {
    collection.clear();
    for (const [path, views] of groupBy([...found.values()].flat(), (file) => file.path)) {
      const [{ errors, unknownTools }] = views;
      const unknownToAll = unknownTools.filter(({ message }) =>
        views.every((view) => view.unknownTools.some((each) => each.message === message)),
      );
      collection.set(vscode.Uri.file(path), [
        ...errors.map(({ line, message }) =>
          onLine(line, message, vscode.DiagnosticSeverity.Error),
        ),
        ...unknownToAll.map(({ line, message }) =>
          onLine(line, message, vscode.DiagnosticSeverity.Warning),
        ),
      ]);
    }
  };

  const update = async (session: LogSession): Promise<void> => {
    try {
      const service = await session.service();
      const { configs, logs } = session;
      const files: FileProblems[] = [];
      for (const file of configs)
        files.push({ ...file, unknownTools: await findUnknownTools(service, logs, file) });
      if (found.has(session) && session.configs === configs) found.set(session, files);
      publish();
    } catch (error) {
      output.debug(`The configuration was not checked: ${String(error)}`);
    }
  };

  return [
    vscode.Disposable.from(collection),
    sessions.onDidOpen((session) => {
      found.set(session, []);
      void update(session);
      session.onDidChange(({ topic }) => {
        if (topic === 'log') void update(session);
      });
    }),
    sessions.onDidClose((session) => {
      found.delete(session);
      publish();
    }),
  ];
}
