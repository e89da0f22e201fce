import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import * as vscode from 'vscode';
import { originalOf, RunDocument } from '../../api';
import type { SavedTest } from '../../reroll/regression/files';
import type { Sample } from '../../reroll/regression/sample';
import { excerpt } from '../../transcript/text';
import { toRange } from '../text/diagnostics';
import { RUN_LANGUAGE } from '../text/run-uri';

const SCHEME = 'untold-sample';
const MOST_KEPT = 1000;
const GONE = 'This sample is no longer kept. Run its test again.';

export const OPEN_SAMPLE = 'untold.openSample';

interface KeptSample {
  file: SavedTest;
  sample: Sample;
  number: number;
}

/** The samples that this window has played, as read-only documents to set beside their originals. */
export class SampleDocuments implements vscode.TextDocumentContentProvider {
  private readonly kept = new LRUCache<string, KeptSample>({ max: MOST_KEPT });

  register(): vscode.Disposable {
    return vscode.workspace.registerTextDocumentContentProvider(SCHEME, this);
  }

  /** Returns the id by which `show` finds the sample. */
  keep(sample: KeptSample): string {
    const id = randomUUID();
    this.kept.set(id, sample);
    return id;
  }

  provideTextDocumentContent({ query, fragment }: vscode.Uri): string {
    const kept = this.kept.get(query);
    if (!kept) return GONE;
    const run = fragment === 'original' ? originalOf(kept.file) : kept.sample.run;
    return new RunDocument(run).text;
  }

  /** Opens the original on the left and the sample on the right, at the message that decided it. */
  async show(id: unknown): Promise<void> {
    const kept = typeof id === 'string' ? this.kept.get(id) : undefined;
    if (!kept) throw new Error(GONE);
    const { file, sample, number } = kept;
    const uriOf = (side: string): vscode.Uri =>
      vscode.Uri.from({
        scheme: SCHEME,
        path: `/${side}.${RUN_LANGUAGE}`,
        query: String(id),
        fragment: side,
      });
    const { run, index = run.messages.length - 1 } = sample;
    const { start } = toRange(new RunDocument(run).rangeOf({ index, start: 0, end: 0 }));
    await vscode.commands.executeCommand(
      'vscode.diff',
      uriOf('original'),
      uriOf('sample'),
      `Original ↔ Sample ${number} · ${excerpt(file.test.name, 40)}`,
      { selection: new vscode.Range(start, start) },
    );
  }
}
