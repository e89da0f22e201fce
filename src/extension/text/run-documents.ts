import * as vscode from 'vscode';
import type { AnnotatedDocument } from '../../analysis/documents/annotated-document';
import { CATEGORIES, CATEGORY_TEXT, describeProbe } from '../../transcript/disclosure';
import type { RunAddress } from '../../transcript/refs';
import type { LogSession } from '../log-session';
import type { Sessions } from '../sessions';
import { RUN_IS_GONE } from '../tracked-run';
import { toRange } from './diagnostics';
import { Problems } from './problems';
import { addressOf, RUN_SCHEME } from './run-uri';

interface LoadedDocument {
  address: RunAddress;
  session: LogSession;
  document: AnnotatedDocument;
}

function decorationFor(category: string): vscode.TextEditorDecorationType {
  const colour = new vscode.ThemeColor(
    `untold.${category.replace(/-(\w)/, (_, letter: string) => letter.toUpperCase())}`,
  );
  return vscode.window.createTextEditorDecorationType({
    borderColor: colour,
    borderStyle: 'solid',
    borderWidth: '0 0 1px 0',
    overviewRulerColor: colour,
  });
}

/** Runs as read-only text documents, with their diagnostics, hovers, lenses and highlights. */
export class RunDocuments
  implements vscode.TextDocumentContentProvider, vscode.HoverProvider, vscode.CodeLensProvider
{
  private readonly texts = new vscode.EventEmitter<vscode.Uri>();
  private readonly lenses = new vscode.EventEmitter<void>();
  readonly onDidChange = this.texts.event;
  readonly onDidChangeCodeLenses = this.lenses.event;
  private readonly problems = new Map<LogSession, Problems>();
  private readonly decorations = new Map(
    CATEGORIES.map((category) => [category, decorationFor(category)]),
  );

  constructor(
    private readonly sessions: Sessions,
    private readonly output: vscode.LogOutputChannel,
  ) {}

  register(): vscode.Disposable[] {
    const selector = { scheme: RUN_SCHEME };
    return [
      vscode.workspace.registerTextDocumentContentProvider(RUN_SCHEME, this),
      vscode.languages.registerHoverProvider(selector, this),
      vscode.languages.registerCodeLensProvider(selector, this),
      vscode.window.onDidChangeVisibleTextEditors(() => this.decorateVisible()),
      this.sessions.onDidOpen((session) => this.follow(session)),
      this.sessions.onDidClose((session) => {
        this.problems.get(session)?.dispose();
        this.problems.delete(session);
      }),
      ...this.decorations.values(),
    ];
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const loaded = await this.load(uri);
    if (!loaded) return `${RUN_IS_GONE} It will be shown here again if it comes back.`;
    const { address, session, document } = loaded;
    await this.problems
      .get(session)
      ?.publish(address, await (await session.service()).nameOf(address), uri);
    return document.text;
  }

  async provideHover(
    { uri }: vscode.TextDocument,
    position: vscode.Position,
  ): Promise<vscode.Hover | undefined> {
    const document = (await this.load(uri))?.document;
    if (!document) return undefined;
    const here = document.disclosures.filter(({ range }) => toRange(range).contains(position));
    const texts = here.map(({ category }) => {
      const { title, meaning } = CATEGORY_TEXT[category];
      return new vscode.MarkdownString(`**${title}**: `).appendText(
        `${meaning} Marked by ${describeProbe(document)}.`,
      );
    });
    return here[0] && new vscode.Hover(texts, toRange(here[0].range));
  }

  async provideCodeLenses({ uri }: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    const loaded = await this.load(uri);
    if (!loaded) return [];
    const { address, document } = loaded;
    const lens = (
      range: vscode.Range,
      title: string,
      command: string,
      index?: number,
    ): vscode.CodeLens =>
      new vscode.CodeLens(range, { title, command, arguments: [{ ...address, index }] });
    const lenses = [lens(new vscode.Range(0, 0, 0, 0), 'Show in Untold', 'untold.reveal')];
    for (const { finding, range } of document.findings) {
      const { rule, index, rerollAt } = finding;
      lenses.push(lens(toRange(range), `Show ${rule} in Untold`, 'untold.reveal', index));
      if (rerollAt === undefined || address.rollout !== undefined) continue;
      lenses.push(lens(toRange(range), `Reroll at message ${rerollAt}`, 'untold.reroll', rerollAt));
    }
    return lenses;
  }

  /** Undefined if the run has left its log. */
  private async load(uri: vscode.Uri): Promise<LoadedDocument | undefined> {
    const opened = addressOf(uri);
    if (!opened)
      throw new Error(
        'This tab no longer points to a run. Close it, and open the run from Untold again.',
      );
    const session = this.sessions.of(opened.log);
    const ref = await session.find(opened);
    if (!ref) return undefined;
    const address = { ...ref, rollout: opened.rollout };
    const document = await (await session.service()).document(address, session.optionsFor(address));
    return { address, session, document };
  }

  private follow(session: LogSession): void {
    this.problems.set(session, new Problems(session, this.output));
    session.onDidChange(({ topic }) => {
      if (topic !== 'log' && topic !== 'labels') return;
      for (const { uri } of vscode.workspace.textDocuments) {
        if (uri.scheme === RUN_SCHEME && session.has(this.sessions.logOfUri(uri) ?? ''))
          this.texts.fire(uri);
      }
      this.lenses.fire();
      this.decorateVisible();
    });
  }

  private decorateVisible(): void {
    const editors = vscode.window.visibleTextEditors.filter(
      ({ document }) => document.uri.scheme === RUN_SCHEME,
    );
    for (const editor of editors)
      this.decorate(editor).catch((error: unknown) => this.output.warn('Highlights', error));
  }

  private async decorate(editor: vscode.TextEditor): Promise<void> {
    const disclosures = (await this.load(editor.document.uri))?.document.disclosures ?? [];
    for (const [category, decoration] of this.decorations) {
      const own = disclosures.filter((disclosure) => disclosure.category === category);
      editor.setDecorations(
        decoration,
        own.map(({ range }) => toRange(range)),
      );
    }
  }
}
