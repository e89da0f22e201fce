import { requestFor } from '../../models/ask-for-json';
import { addUsage, NO_USAGE, type ChatModel, type Usage } from '../../models/chat-model';
import { tokensOfMessage, tokensOfRequest } from '../../models/token-estimate';
import type { MaskConfig } from '../../scanners/masking/config';
import { maskingJudge } from '../../scanners/masking/masking-judge';
import { PersonalData } from '../../scanners/masking/personal-data';
import { directJudge } from '../../scanners/storing-judge';
import { mayEdit } from '../../transcript/edits';
import type { Message, Run, ToolCall } from '../../transcript/run';
import type { Environment, Episode, ToolResult } from './environment';
import { InventedValues } from './invented-values';
import type { AskedCall, LikeCall } from './like-calls';
import type { RecordedEnvironment } from './recorded';
import { simulationQuestion, type Grounds, type Simulation } from './simulation-prompt';

/** For the estimate: the share of calls that a rollout makes differently from every logged run. */
const SHARE_UNRECORDED = 0.5;
const TOKENS_OF_LIKE_CALLS = 2000;
const TOKENS_OF_A_CHECK = 80;

/** The model that writes results, and what it may see of the log's other runs. */
export interface Simulator {
  model: ChatModel;
  /** Undefined if masking is off. */
  masking: MaskConfig | undefined;
  likeCalls(call: AskedCall): Promise<LikeCall[]>;
  runAt(position: number): Promise<Run>;
}

/** Answers a call from the log's recordings where it can, and otherwise has a model write the result. */
export class SimulatedEnvironment implements Environment {
  readonly name = 'simulated';
  readonly basis = 'attempt';
  readonly toolsNamed: unknown;
  readonly toolModel: string;

  constructor(
    private readonly recorded: RecordedEnvironment,
    private readonly simulator: Simulator,
  ) {
    this.toolModel = simulator.model.name;
    this.toolsNamed = [this.toolModel, recorded.toolsNamed ?? null];
  }

  async start(source: Run, prefix: readonly Message[]): Promise<Episode> {
    const at = prefix.length;
    const episode = await this.recorded.start(source, prefix);
    const { tools, state } = episode;
    const written = new Map<string, ToolResult>();

    const call: Episode['call'] = async (made, messages, signal) => {
      const [key = ''] = state.keysOf(made);
      const known = written.get(key) ?? (await episode.call(made, messages, signal));
      if (known !== 'unrecorded-read' && known !== 'unrecorded-edit') return known;

      const { name } = made;
      const tool = tools[made.by].find((each) => each.name === name) ?? { name };
      const likeCalls = await this.simulator.likeCalls({ name, arguments: made.arguments });
      const grounds = { source, at, messages, tool, likeCalls };
      const { status, result: text, usage } = await this.simulate(grounds, made, signal);
      const result = { text, isError: status === 'rejected', isSimulated: true };
      // After a change the state advances, so that recordings and cached results from before it are
      // no longer used.
      const hasChanged = made.kind === 'edit' || (mayEdit(made) && status === 'changed');
      if (hasChanged && !result.isError) state.advance(made);
      else written.set(key, result);
      return { ...result, usage };
    };
    return { tools, call };
  }

  expectedUsage(source: Run, ahead: readonly Message[]): Usage {
    const calls = ahead.flatMap((message) => message.calls).filter(({ kind }) => kind !== 'think');
    const results = calls.flatMap(({ result }) => source.messages[result?.index ?? -1] ?? []);
    const resultTokens = results.reduce((sum, result) => sum + tokensOfMessage(result), 0);
    const requests = Math.max(1, Math.ceil(calls.length * SHARE_UNRECORDED));
    const { messages } = source;
    const grounds = { source, at: messages.length, messages, tool: { name: '' }, likeCalls: [] };
    const request = tokensOfRequest(requestFor(simulationQuestion(grounds, '{}')));
    return {
      requests,
      inputTokens: requests * (request + TOKENS_OF_LIKE_CALLS),
      outputTokens: requests * TOKENS_OF_A_CHECK + Math.ceil(resultTokens * SHARE_UNRECORDED),
    };
  }

  private async simulate(
    grounds: Grounds,
    call: ToolCall,
    signal: AbortSignal,
  ): Promise<Simulation & { usage: Usage }> {
    const { model, masking } = this.simulator;
    let usage = NO_USAGE;
    const counting: ChatModel = {
      name: model.name,
      async complete(request) {
        const response = await model.complete(request, signal);
        usage = addUsage(usage, response.usage);
        return response;
      },
    };
    const direct = directJudge(counting, signal);
    // The other runs are loaded whole, since a value may be recognised as personal only from
    // elsewhere in its run.
    const positions = new Set(grounds.likeCalls.map(({ run }) => run));
    const others = await Promise.all([...positions].map((run) => this.simulator.runAt(run)));
    const played = { ...grounds.source, messages: [...grounds.messages] };
    const judge = maskingJudge(direct, played, masking, [grounds.source, ...others]);
    const simulation = await judge.ask(simulationQuestion(grounds, call.argumentsText));

    const data = new PersonalData(masking ?? { fields: [], patterns: [] });
    for (const run of [played, grounds.source, ...others]) data.learnFrom(run);
    const result = new InventedValues(data, grounds, call).replaceIn(simulation.result);
    return { ...simulation, result, usage };
  }
}
