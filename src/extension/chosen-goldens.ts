import type * as vscode from 'vscode';
import { refKey, type RunRef } from '../transcript/refs';
import type { TrackedRun } from './tracked-run';

const KEY = 'chosenGoldens';

export interface ChosenGolden {
  run: TrackedRun;
  golden: TrackedRun;
}

type Find = (run: TrackedRun) => Promise<RunRef | undefined>;

/**
 * The golden runs that the user has chosen. They are saved across restarts, and stay with their
 * runs when a log changes.
 */
export class ChosenGoldens {
  private byRun = new Map<string, RunRef>();

  constructor(private readonly memory: vscode.Memento) {}

  of(ref: RunRef): RunRef | undefined {
    return this.byRun.get(refKey(ref));
  }

  async save(choice: ChosenGolden): Promise<void> {
    const others = this.saved().filter(
      ({ run }) => run.log !== choice.run.log || run.identity !== choice.run.identity,
    );
    await this.memory.update(KEY, [...others, choice]);
  }

  /** Finds the runs' current positions. If a run has two saved choices, the later one wins. */
  async locate(find: Find): Promise<void> {
    const byRun = new Map<string, RunRef>();
    for (const choice of this.saved()) {
      const run = await find(choice.run);
      const golden = run && (await find(choice.golden));
      if (run && golden) byRun.set(refKey(run), golden);
    }
    this.byRun = byRun;
  }

  private saved(): ChosenGolden[] {
    return this.memory.get<ChosenGolden[]>(KEY, []);
  }
}
