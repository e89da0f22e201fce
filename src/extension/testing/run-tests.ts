import * as vscode from 'vscode';
import { describeSamples, planTests, readTestFile, runTests } from '../../api';
import type { TestSettings } from '../../api/tests';
import type { Budget } from '../../models/budget';
import type { SavedTest } from '../../reroll/regression/files';
import type { TestResult } from '../../reroll/regression/result';
import { counted, messageOf, printable } from '../../transcript/text';
import { showFailure } from '../notify';
import { Consent } from '../providers/consent';
import type { Keys } from '../providers/keys';
import { Models } from '../providers/models';
import { Spending } from '../providers/spending';
import { confirmOwnAgent } from '../rerolls/own-agent';
import { rolloutSettingsOf } from '../rerolls/rollouts';
import { readSettings } from '../settings';
import { OPEN_SAMPLE, type SampleDocuments } from './sample-documents';

function testSettingsOf(models: Models, budget: Budget): TestSettings {
  // A test never starts a benchmark, so it needs no bridge.
  const settings = rolloutSettingsOf(models, budget, '');
  return {
    ...settings,
    agentModel: settings.ownAgent ? undefined : models.forRollouts('assistant'),
    userModel: models.forRollouts('user'),
    samples: undefined,
    isMasked: readSettings().maskPersonalData,
  };
}

/** One run of some tests in the Testing view. */
export class TestPlayer {
  /** The tests that have no result yet, by path. */
  private readonly waiting: Map<string, vscode.TestItem>;

  constructor(
    private readonly items: readonly vscode.TestItem[],
    private readonly run: vscode.TestRun,
    private readonly samples: SampleDocuments,
  ) {
    this.waiting = new Map(items.map((item) => [item.uri?.fsPath ?? '', item]));
  }

  async play(keys: Keys): Promise<void> {
    for (const item of this.items) this.run.enqueued(item);
    try {
      const files = await this.readFiles();
      if (files.length > 0) await this.playFiles(files, await Models.connect(keys));
    } catch (error) {
      for (const item of this.waiting.values()) {
        if (error instanceof vscode.CancellationError) this.run.skipped(item);
        else this.run.errored(item, new vscode.TestMessage(printable(messageOf(error))));
      }
      void showFailure(error);
    }
  }

  private async readFiles(): Promise<SavedTest[]> {
    const files: SavedTest[] = [];
    for (const [path, item] of this.waiting) {
      const file = await readTestFile(path);
      if ('test' in file) {
        files.push(file);
      } else {
        this.waiting.delete(path);
        this.run.errored(item, this.messageAt(file, printable(file.message)));
      }
    }
    return files;
  }

  private async playFiles(files: readonly SavedTest[], models: Models): Promise<void> {
    const spending = new Spending();
    const { budget } = spending;
    const plan = await planTests(files, testSettingsOf(models, budget));
    await new Consent(models.provider, budget).confirm(
      plan.proposal,
      files.length === 1 ? 'this test' : 'these tests',
    );
    await confirmOwnAgent(plan.settings.ownAgent);

    const task = {
      title: `Playing tests at ${models.provider.destination}`,
      steps: files.length,
      describeProgress: (done: number) => `${done} of ${counted(files.length, 'test')}`,
      token: this.run.token,
    };
    await spending.run(task, (work, step) =>
      runTests(plan, work, {
        onStart: ({ path }) => {
          const item = this.waiting.get(path);
          if (item) this.run.started(item);
        },
        onResult: (result, file) => {
          this.report(result, file);
          step();
        },
      }),
    );
  }

  private report(result: TestResult, file: SavedTest): void {
    const item = this.waiting.get(file.path);
    if (!item) return;
    this.waiting.delete(file.path);
    const warnings = new Set(result.samples.flatMap((sample) => sample.warnings));
    const lines = [
      `${result.name}: ${result.summary}`,
      ...describeSamples(result),
      ...warnings,
      '',
    ];
    // The output is a terminal, which needs a carriage return to begin a line.
    this.run.appendOutput(printable(lines.join('\n')).replaceAll('\n', '\r\n'), undefined, item);
    const milliseconds = result.seconds * 1000;
    if (result.status === 'passed') {
      this.run.passed(item, milliseconds);
      return;
    }

    const ids = result.samples.map((sample, position) =>
      this.samples.keep({ file, sample, number: position + 1 }),
    );
    const message = this.messageAt(file, this.describe(result, ids));
    if (result.status === 'unknown') {
      this.run.errored(item, message, milliseconds);
      return;
    }
    this.run.failed(item, message, milliseconds);
    const failed = result.samples.findIndex(({ status }) => status === 'failed');
    if (this.items.length === 1) this.samples.show(ids[failed]).catch(showFailure);
  }

  /** A reason quotes the agent, so it is added as text. Only the links are Markdown. */
  private describe(
    { summary, samples }: TestResult,
    ids: readonly string[],
  ): vscode.MarkdownString {
    const text = new vscode.MarkdownString().appendText(summary);
    text.isTrusted = { enabledCommands: [OPEN_SAMPLE] };
    for (const [position, { status, reason }] of samples.entries()) {
      const target = `command:${OPEN_SAMPLE}?${encodeURIComponent(JSON.stringify([ids[position]]))}`;
      const link = `[Open sample ${position + 1} beside the original](${target})`;
      text.appendMarkdown(`\n\n${link} (${status}): `).appendText(printable(reason));
    }
    return text;
  }

  private messageAt(
    { path, line }: Pick<SavedTest, 'path' | 'line'>,
    text: string | vscode.MarkdownString,
  ): vscode.TestMessage {
    const message = new vscode.TestMessage(text);
    message.location = new vscode.Location(vscode.Uri.file(path), new vscode.Position(line - 1, 0));
    return message;
  }
}
