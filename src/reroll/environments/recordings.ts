import { createHash } from 'node:crypto';
import { actionKey } from '../../compare/edit-diff';
import { tookEffect } from '../../transcript/edits';
import { groupBy } from '../../transcript/group-by';
import { bodyOf, callsOf, type Action, type Run, type ToolCall } from '../../transcript/run';
import { statelessResult } from './calculator';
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

  /** The keys under which a result for this call would be recorded, the most specific first. */
  keysOf(call: Action & Pick<ToolCall, 'by'>): string[] {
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
  /** The tool's name if this is a lookup that only one run made, and otherwise undefined. */
  lookup: string | undefined;
}

/** How often a log's runs made a lookup that the rest of the log could not have answered. */
export interface UniqueLookups {
  runs: number;
  allRuns: number;
  commonestTool: string | undefined;
}

function needsRecording(call: ToolCall): boolean {
  return (call.kind === 'read' || call.kind === 'other') && statelessResult(call) === undefined;
}

/** An index from a call and an environment state to the place in the log that has its result. */
export class Recordings {
  private readonly places = new Map<string, RecordedAt>();
  private runCount = 0;

  /** @param runAt Gives a run again, so that no result has to be held in memory. */
  constructor(private readonly runAt: (position: number) => Run) {}

  add(run: Run): void {
    this.runCount++;
    const state = new EnvironmentState(run);
    for (const call of callsOf(run)) {
      if (call.result && call.arguments && !run.messages[call.result.index]?.isSimulated) {
        const place = { run: run.position, index: call.result.index };
        const keys = state.keysOf(call);
        for (const key of keys) {
          const lookup = key === keys.at(-1) && needsRecording(call) ? call.name : undefined;
          const first = this.places.get(key);
          if (!first) this.places.set(key, { ...place, lookup });
          else if (first.run !== run.position) first.lookup = undefined;
        }
      }
      if (tookEffect(call)) state.advance(call);
    }
  }

  uniqueLookups(): UniqueLookups {
    const unique = [...this.places.values()].filter(({ lookup }) => lookup !== undefined);
    const byTool = [...groupBy(unique, ({ lookup }) => lookup)];
    return {
      runs: new Set(unique.map(({ run }) => run)).size,
      allRuns: this.runCount,
      commonestTool: byTool.sort(([, a], [, b]) => b.length - a.length)[0]?.[0],
    };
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
