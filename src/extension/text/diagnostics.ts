import * as vscode from 'vscode';
import type { RangedEvidence, RangedFinding } from '../../analysis/documents/annotated-document';
import type { LineRange } from '../../analysis/documents/run-document';
import type { Severity } from '../../rules/rule';
import type { RunAddress } from '../../transcript/refs';
import { describeFindingSource } from '../../transcript/source';
import type { Destination } from '../../webview/protocol';

const SEVERITIES: Record<Severity, vscode.DiagnosticSeverity> = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  info: vscode.DiagnosticSeverity.Information,
};

/** VS Code cuts a range off at the end of its line. */
const LINE_END = 1000;

export function toRange({ start, end }: LineRange): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

/** A diagnostic on the whole of a line, counted from 1. */
export function onLine(
  line: number,
  message: string,
  severity: vscode.DiagnosticSeverity,
): vscode.Diagnostic {
  const diagnostic = new vscode.Diagnostic(
    new vscode.Range(line - 1, 0, line - 1, LINE_END),
    message,
    severity,
  );
  diagnostic.source = 'Untold';
  return diagnostic;
}

function revealLink(destination: Destination): vscode.Uri {
  // VS Code decodes a command's arguments once more than it encodes them.
  const query = encodeURIComponent(JSON.stringify([destination]));
  return vscode.Uri.from({ scheme: 'command', path: 'untold.reveal', query });
}

function related(
  uri: vscode.Uri | undefined,
  evidence: readonly RangedEvidence[],
  prefix = '',
): vscode.DiagnosticRelatedInformation[] {
  if (!uri) return [];
  return evidence.map(({ range, note }) => {
    return new vscode.DiagnosticRelatedInformation(
      new vscode.Location(uri, toRange(range)),
      prefix + note,
    );
  });
}

export function toDiagnostic(
  { finding, range, evidence, goldenEvidence }: RangedFinding,
  address: RunAddress,
  uris: { run: vscode.Uri; golden: vscode.Uri | undefined },
  judge: string | undefined,
): vscode.Diagnostic {
  const diagnostic = new vscode.Diagnostic(
    toRange(range),
    finding.message,
    SEVERITIES[finding.severity],
  );
  diagnostic.source = `Untold ${describeFindingSource(finding, judge)}`;
  // A custom editor is not told which problem was clicked, so the diagnostic's code is a link to
  // the message.
  diagnostic.code = {
    value: finding.rule,
    target: revealLink({ ...address, index: finding.index }),
  };
  diagnostic.relatedInformation = [
    ...related(uris.run, evidence),
    ...related(uris.golden, goldenEvidence, 'In the passing run: '),
  ];
  return diagnostic;
}
