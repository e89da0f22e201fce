import { createHash } from 'node:crypto';
import { actionKey } from '../../compare/edit-diff';
import { tookEffect } from '../../transcript/edits';
import { bodyOf, callsOf, type Run, type ToolCall } from '../../transcript/run';
import type { ToolResult } from './environment';

function digest(...parts: string[]): string {
  return createHash('sha1').update(JSON.stringify(parts)).digest('base64');
}

/** Identifies the environment's state by a hash of its initial state and the edits made since. */
export class EnvironmentState {
  private state: string;

  constructor(private readonly run: Run) {
    this.state = run.harness.initialState ?? `run ${run.position}`;
  }

  /** The keys under which a result for this call would be recorded, the closest first. */
  keysOf(call: ToolCall): string[] {
    const key = digest(this.state, call.by, actionKey(call));
    return [`${key} ${this.run.task ?? ''}`, key];
  }

  advance(call: ToolCall): void {
    this.state = digest(this.state, actionKey(call));
  }
}

interface RecordedAt {
  run: number;
  index: number;
}

/** Where in a log each call was answered, in each state of the world. */
export class Recordings {
  private readonly places = new Map<string, RecordedAt>();

  /** @param runAt Gives a run again, so that no result has to be held in memory. */
  constructor(private readonly runAt: (position: number) => Run) {}

  add(run: Run): void {
    const state = new EnvironmentState(run);
    for (const call of callsOf(run)) {
      if (call.result && call.arguments) {
        const place = { run: run.position, index: call.result.index };
        for (const key of state.keysOf(call)) {
          if (!this.places.has(key)) this.places.set(key, place);
        }
      }
      if (tookEffect(call)) state.advance(call);
    }
  }

  /** The result that was recorded under the first of these keys that has one. */
  resultFor(keys: readonly string[]): ToolResult | undefined {
    const place = keys.map((key) => this.places.get(key)).find((each) => each !== undefined);
    const message = place && this.runAt(place.run).messages[place.index];
    return (
      message && { text: bodyOf(message), isError: message.answers?.result?.rejected ?? false }
    );
  }
}
