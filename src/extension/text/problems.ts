import * as vscode from 'vscode';
import type { Gap, Remedy } from '../../analysis/summaries/not-checked';
import type { RunSummary } from '../../analysis/summaries/run-summary';
import { describeNotChecked, inSlices, summariseGaps } from '../../api';
import type { Damage } from '../../formats/damage';
import { refKey, type RunAddress, type RunRef } from '../../transcript/refs';
import type { RunName } from '../../transcript/run';
import { counted } from '../../transcript/text';
import { BackgroundAnalysis, type AnalysisListener } from '../background-analysis';
import type { LogSession } from '../log-session';
import { onLine, toDiagnostic } from './diagnostics';
import { runUri } from './run-uri';

/** The Problems view lists at most about this many findings, since more would make it unusable. */
const MOST_PROBLEMS = 1000;

const REMEDIES: Record<Remedy, string> = {
  review: 'Run “Untold: Review the Log with a Model”.',
  'use-reviews': 'Run “Untold: Switch Between Model and Offline Results”.',
  'other-model': 'Run “Untold: Review Incomplete Runs with Another Model”.',
  'confirm-tools': "Confirm the tool kinds in Untold's overview.",
  ask: 'Run “Untold: Ask the Saved Checks”.',
  answer: "Read the judge's reasons in Untold's overview, and give your own answers.",
};

function keyOf(address: RunAddress): string {
  return `${address.rollout ?? ''} ${refKey(address)}`;
}

/** Keeps one session's findings in Problems. */
export class Problems implements vscode.Disposable, AnalysisListener {
  private readonly collection = vscode.languages.createDiagnosticCollection('untold');
  /** The document on which each run's findings are listed. */
  private readonly published = new Map<string, vscode.Uri>();
  private analysis: BackgroundAnalysis;
  private listed = 0;
  private leftOut = 0;

  constructor(
    private readonly session: LogSession,
    private readonly output: vscode.LogOutputChannel,
  ) {
    this.analysis = this.startAnalysis();
    session.onDidChange(({ topic, about }) => {
      if (topic === 'labels' && about) {
        this.logFailure(this.analysis, this.analysis.reanalyse(about));
        return;
      }
      if (topic !== 'log' && topic !== 'labels') return;
      this.analysis.cancel();
      if (topic === 'log') this.clear();
      this.analysis = this.startAnalysis();
    });
  }

  /**
   * Lists a run's findings, whatever the cap.
   * @param opened The run's open document, which may date from before the run moved in its log.
   */
  async publish(address: RunAddress, run: RunName, opened?: vscode.Uri): Promise<void> {
    const { signal } = this.analysis;
    const service = await this.session.service();
    const { findings, golden, reviewedBy } = await service.problems(
      address,
      this.session.optionsFor(address),
    );
    const key = keyOf(address);
    const known = this.published.get(key);
    const uris = {
      run: opened ?? known ?? (await runUri(this.session, address, run)),
      golden: golden && (await runUri(this.session, golden.ref, golden.name)),
    };
    const diagnostics = await inSlices(findings, (finding) =>
      toDiagnostic(finding, address, uris, reviewedBy),
    );
    signal.throwIfAborted();
    const previous = this.published.get(key);
    // If the run's document was opened meanwhile, it has already published its findings.
    if (!opened && previous !== known) return;
    if (previous && previous.toString() !== uris.run.toString()) this.collection.delete(previous);
    this.published.set(key, uris.run);
    // Each file is set in its own call, because VS Code silently drops some diagnostics when one
    // call sets many files.
    this.collection.set(uris.run, diagnostics);
  }

  async onRun(ref: RunRef, name: RunName, { rules }: RunSummary): Promise<void> {
    const hasRoom = this.listed < MOST_PROBLEMS;
    if ((hasRoom && rules.length > 0) || this.published.has(keyOf(ref)))
      await this.publish(ref, name);
    if (hasRoom) this.listed += rules.length;
    else this.leftOut += rules.length;
  }

  onLog(log: string, damage: readonly Damage[], gapsOfRuns: readonly Gap[][]): void {
    const { Error, Information } = vscode.DiagnosticSeverity;
    const diagnostics = damage
      .slice(0, MOST_PROBLEMS / 2)
      .map(({ line, message }) => onLine(line, message, Error));
    const leftOut = this.leftOut + damage.length - diagnostics.length;
    if (leftOut > 0) {
      const message = `This list leaves out ${counted(leftOut, 'further problem')} of this log. Open the log in Untold to see every finding.`;
      diagnostics.unshift(onLine(1, message, Information));
    }
    for (const gap of summariseGaps(gapsOfRuns)) {
      const message = `Not checked in ${describeNotChecked(gap, gapsOfRuns.length)} ${REMEDIES[gap.remedy]}`;
      diagnostics.push(onLine(1, message, Information));
    }
    this.leftOut = 0;
    this.collection.set(vscode.Uri.file(log), diagnostics);
    this.output.info(`Analysed ${log}.`);
  }

  dispose(): void {
    this.analysis.cancel();
    this.collection.dispose();
  }

  private clear(): void {
    this.collection.clear();
    this.published.clear();
    this.session.summaries.clear();
  }

  private startAnalysis(): BackgroundAnalysis {
    [this.listed, this.leftOut] = [0, 0];
    const analysis = new BackgroundAnalysis(this.session, this);
    this.logFailure(analysis, analysis.run());
    return analysis;
  }

  private logFailure({ signal }: BackgroundAnalysis, work: Promise<void>): void {
    work.catch((error: unknown) => {
      if (!signal.aborted) this.output.warn(this.session.path, error);
    });
  }
}
