import { availableParallelism } from 'node:os';
import * as z from 'zod/v4';
import { toolSchemas } from '../../formats/dialects/tools';
import { optional, outcomeOf } from '../../formats/fields';
import { PASSING_SIMILARITY } from '../../formats/readers/tool-sandbox';
import { canonicalJson, parseStructure, tryParseJson } from '../../transcript/json';
import { bodyOf, type Message, type Run, type ToolCall } from '../../transcript/run';
import { isAtBenchmarkLimit } from './benchmark-limits';
import { BridgeProcess } from './bridge-process';
import {
  EpisodeError,
  type Environment,
  type Episode,
  type Grade,
  type ProcessOptions,
  type ToolResult,
} from './environment';

/**
 * Grading blocks a process, so several are used. Their number is limited, because each holds a
 * benchmark in memory.
 */
const MOST_PROCESSES = Math.min(4, availableParallelism());

const advanced = z.object({
  results: z.array(z.object({ text: z.string(), isError: z.boolean() })),
});
const started = advanced.extend({ tools: z.object({ assistant: toolSchemas, user: toolSchemas }) });
const graded = z.object({ reward: z.number().nullable(), note: optional(z.string()) });

function callEvent({ by, name, argumentsText, arguments: values }: ToolCall): object {
  // Some logs write the arguments as a Python literal, so those are converted to JSON.
  const text =
    values && tryParseJson(argumentsText) === undefined ? JSON.stringify(values) : argumentsText;
  return { kind: 'call', party: by, name, arguments: text };
}

function speechEvents(message: Message): object[] {
  const { role, delivered } = message;
  const isSpeech = (role === 'user' || role === 'assistant') && bodyOf(message).trim() !== '';
  return isSpeech ? [{ kind: 'say', party: role, text: bodyOf(message), delivered }] : [];
}

function isReplayed(call: ToolCall): boolean {
  return call.result !== undefined && call.kind !== 'think';
}

function isSameResult(a: string, b: string): boolean {
  return canonicalJson(parseStructure(a) ?? a) === canonicalJson(parseStructure(b) ?? b);
}

function passes(source: Run, reward: number): boolean {
  return source.benchmark?.name === 'toolsandbox'
    ? reward >= PASSING_SIMILARITY
    : outcomeOf(reward) === 'passed';
}

/** The benchmark that made the log, run by the user's own Python. */
export class LiveEnvironment implements Environment {
  readonly name = 'live';
  readonly basis = 'effect';
  private readonly processes: BridgeProcess[] = [];
  private nextEpisode = 0;

  constructor(
    private readonly python: string,
    private readonly script: string,
    private readonly options: ProcessOptions = {},
  ) {}

  async start(source: Run, prefix: readonly Message[]): Promise<Episode> {
    if (!source.benchmark) {
      throw new Error(
        'A live environment needs a tau-bench, tau2 or ToolSandbox log that holds its tasks.',
      );
    }
    if (source.benchmark.name === 'tau2' && source.domainName === 'banking_knowledge') {
      throw new Error(
        'The banking_knowledge domain cannot be run live: its tools and its reward depend on a retrieval set-up that Untold does not rebuild. Use the recorded environment.',
      );
    }
    const bridge = this.leastLoaded();
    const episode = this.nextEpisode++;
    bridge.load++;
    const end = (): void => {
      bridge.load--;
      // A failure is ignored, because it means that the bridge and its episodes have already ended.
      bridge.ask({ method: 'end', episode }).catch(() => undefined);
    };

    const events = prefix.flatMap((message) => [
      ...speechEvents(message),
      ...message.calls.filter(isReplayed).map(callEvent),
    ]);
    const setup = { domain: source.domainName, ...source.benchmark.setup };
    const opening = await bridge
      .ask({ method: 'start', episode, benchmark: source.benchmark.name, setup, events })
      .catch((error: unknown) => {
        end();
        throw error;
      });
    const { tools, results } = started.parse(opening);
    const logged = prefix
      .flatMap(({ calls }) => calls.filter(isReplayed))
      .flatMap(({ result }) => prefix[result?.index ?? -1] ?? []);
    const drift = logged
      .filter((message, position) => !isSameResult(bodyOf(message), results[position]?.text ?? ''))
      .map(({ index }) => index);

    let toolErrors = results.filter(({ isError }) => isError).length;
    const isAtLimit = (messages: readonly Message[]): boolean =>
      isAtBenchmarkLimit(source, messages, toolErrors);

    let heard = prefix.length;
    const unheard = (messages: readonly Message[]): object[] => {
      const speech = messages.slice(heard).flatMap(speechEvents);
      heard = messages.length;
      return speech;
    };
    const call = async (made: ToolCall, messages: readonly Message[]): Promise<ToolResult> => {
      const answer = await bridge.ask({
        method: 'advance',
        episode,
        events: [...unheard(messages), callEvent(made)],
      });
      const [result] = advanced.parse(answer).results;
      if (!result) throw new EpisodeError('The bridge gave no result.');
      if (result.isError) toolErrors++;
      return result;
    };
    const grade = async (messages: readonly Message[]): Promise<Grade> => {
      if (isAtLimit(messages)) return { passed: false };
      const { reward, note } = graded.parse(
        await bridge.ask({ method: 'grade', episode, events: unheard(messages) }),
      );
      return { passed: reward === null ? null : passes(source, reward), note };
    };
    return { tools, drift, call, isAtLimit, grade, end };
  }

  async close(): Promise<void> {
    await Promise.all(this.processes.splice(0).map((bridge) => bridge.stop()));
  }

  private leastLoaded(): BridgeProcess {
    const [idlest] = this.processes.toSorted((a, b) => a.load - b.load);
    if (idlest && (idlest.load === 0 || this.processes.length === MOST_PROCESSES)) return idlest;
    const bridge = new BridgeProcess(this.python, this.script, this.options.variables ?? []);
    this.processes.push(bridge);
    return bridge;
  }
}
