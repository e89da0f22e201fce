import { tookEffect } from '../../transcript/edits';
import type { Message, Run, ToolCall, ToolSchema } from '../../transcript/run';
import type { Stop } from '../rollout';
import { statelessResult } from './calculator';
import type { Environment, Episode, ToolResult, ToolsByParty } from './environment';
import { EnvironmentState, Recordings } from './recordings';

function stopFor({ kind }: ToolCall): Stop {
  if (kind === 'handoff') return 'handoff';
  return kind === 'edit' ? 'unrecorded-edit' : 'unrecorded-read';
}

/**
 * Answers a call with the log's result for the same call in the same state. If there is none, the
 * rollout stops.
 */
export class RecordedEnvironment implements Environment {
  readonly name = 'recorded';
  readonly basis = 'attempt';

  constructor(
    private readonly tools: ToolsByParty,
    private readonly lookUp: (keys: string[]) => Promise<ToolResult | undefined>,
    readonly toolsNamed?: ToolSchema[],
  ) {}

  start(source: Run, prefix: readonly Message[]): Promise<Episode & { state: EnvironmentState }> {
    const state = new EnvironmentState(source);
    for (const edit of prefix.flatMap(({ calls }) => calls.filter(tookEffect))) state.advance(edit);

    // This run is recorded again, because its review may have changed which calls are edits, and
    // the log's recordings do not know that.
    const own = new Recordings(() => source);
    own.add(source);

    const call = async (made: ToolCall): Promise<ToolResult | Stop> => {
      const keys = state.keysOf(made);
      const recorded = own.resultFor(keys) ?? (await this.lookUp(keys));
      if (recorded && made.kind === 'edit' && !recorded.isError) state.advance(made);
      if (recorded) return recorded;
      const text = statelessResult(made);
      return text === undefined ? stopFor(made) : { text, isError: false };
    };
    return Promise.resolve({ tools: this.tools, call, state });
  }
}
