import * as vscode from 'vscode';
import { Budget } from '../../api';
import type { WorkOptions } from '../../models/concurrently';
import type { LogSession } from '../log-session';
import { inert, inform } from '../notify';
import { pricesOf, readSettings } from '../settings';

async function approveOverrun(situation: string): Promise<boolean> {
  const question = 'This is using much more than its estimate. Go on?';
  const options = { modal: true, detail: `${situation} If you stop, what is finished is kept.` };
  return (await vscode.window.showWarningMessage(question, options, 'Go On')) !== undefined;
}

export interface ModelTask {
  title: string;
  steps: number;
  /** Says how far the task is, such as "Read 3 of 10 runs". */
  describeProgress(done: number): string;
  /** Cancels the task, as the notification's button does. */
  token?: vscode.CancellationToken;
}

/** One command's budget, from the settings, and the display of what it spends. */
export class Spending {
  readonly budget: Budget;
  private readonly settings = readSettings();
  private showProgress: (() => void) | undefined;

  constructor(private readonly session?: LogSession) {
    const { maxTotalTokens, maxCost, maxOverrun } = this.settings;
    const prices = pricesOf(this.settings);
    if (maxCost > 0 && !prices) {
      throw new Error(
        'A cap on cost needs the price of tokens. Set untold.inputPrice and untold.outputPrice, or set untold.maxCost to 0.',
      );
    }
    this.budget = new Budget(
      { tokens: maxTotalTokens || undefined, cost: maxCost || undefined, prices, maxOverrun },
      { onSpend: () => this.showProgress?.(), approveOverrun },
    );
  }

  /** Runs a task under a notification that can cancel it. However it ends, the user is told what it used. */
  async run<Result>(
    task: ModelTask,
    work: (options: WorkOptions, step: () => void) => Promise<Result>,
  ): Promise<Result> {
    const { budget, session } = this;
    const options = {
      location: vscode.ProgressLocation.Notification,
      title: inert(task.title),
      cancellable: true,
    };
    try {
      return await vscode.window.withProgress(options, (progress, token) => {
        let done = 0;
        const show = (increment = 0): void => {
          const message = `${task.describeProgress(done)}; ${budget.describe()}`;
          progress.report({ increment, message: inert(message) });
          session?.setActivity(message);
        };
        this.showProgress = show;
        show();
        const step = (): void => {
          done++;
          show(100 / task.steps);
        };
        return work(
          {
            concurrency: this.settings.concurrency,
            signal: this.signalFor([token, task.token ?? token]),
          },
          step,
        );
      });
    } finally {
      this.showProgress = undefined;
      session?.setActivity(undefined);
      if (budget.hasSent) inform(`This used ${budget.describe()}.`);
    }
  }

  /** Aborts when the user cancels, or the command's time is up. */
  private signalFor(tokens: readonly vscode.CancellationToken[]): AbortSignal {
    const cancel = new AbortController();
    for (const token of tokens)
      token.onCancellationRequested(() => cancel.abort(new vscode.CancellationError()));
    const { maxMinutes } = this.settings;
    if (maxMinutes === 0) return cancel.signal;
    return AbortSignal.any([cancel.signal, this.budget.timeout(maxMinutes * 60_000)]);
  }
}
