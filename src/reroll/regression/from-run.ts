import type { Masker } from '../../scanners/masking/masker';
import { isJsonObject, tryParseJson, type JsonObject } from '../../transcript/json';
import { leavesOf } from '../../transcript/leaves';
import {
  bodyOf,
  type Action,
  type Message,
  type Run,
  type ToolCall,
  type ToolSchema,
} from '../../transcript/run';
import { excerpt } from '../../transcript/text';
import { classifyTool } from '../../transcript/tool-kinds';
import type { ToolResult, ToolsByParty } from '../environments/environment';
import {
  DEFAULT_SAMPLES,
  type Expectations,
  type ExpectedCall,
  type TestFile,
  type TestMessage,
  type TestTool,
} from './schema';

const LONGEST_NAME = 120;

/** What a test is made of, with the log's real values. */
export interface TestParts {
  name: string;
  description: string;
  source: Run;
  at: number;
  expect: Expectations;
  brief: string;
  tools: ToolsByParty;
  /** Calls that this run did not make from `at`, with the results that other runs got. */
  results: { call: Action; result: ToolResult }[];
}

function unlessEmpty<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}

/** Whether any value is a number too large to parse exactly, such as a long id. */
function hasLongNumber(values: JsonObject): boolean {
  return leavesOf(values).some(
    ({ value }) => typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER,
  );
}

/** Builds a test. All of its text goes through one masker, so calls still match their results. */
class TestBuilder {
  constructor(
    private readonly source: Run,
    private readonly masker: Masker | undefined,
  ) {}

  build({ name, description, at, expect, brief, tools, results }: TestParts): TestFile {
    const { messages, policy, harness } = this.source;
    const { callStyle, deliversTextBesideCalls, runsFirstCallOnly } = harness;
    const isPlainChat = callStyle === 'native' && deliversTextBesideCalls && !runsFirstCallOnly;
    const isPolicyApart = policy !== undefined && messages[0]?.role !== 'system';
    return {
      version: 1,
      name: excerpt(this.text(name), LONGEST_NAME),
      description: this.text(description),
      samples: DEFAULT_SAMPLES,
      threshold: 1,
      expect: this.expectations(expect),
      brief: this.text(brief),
      conversation: this.messages(messages.slice(0, at)),
      original: this.messages(messages.slice(at)),
      results: unlessEmpty(
        results.map(({ call, result }) => ({
          tool: call.name,
          arguments: this.values(call.arguments),
          result: this.text(result.text),
          rejected: result.isError || undefined,
        })),
      ),
      policy: isPolicyApart ? this.text(policy) : undefined,
      tools: unlessEmpty(tools.assistant.map((tool) => this.tool(tool))),
      userTools: unlessEmpty(tools.user.map((tool) => this.tool(tool))),
      harness: isPlainChat ? undefined : { callStyle, deliversTextBesideCalls, runsFirstCallOnly },
    };
  }

  private text(text: string): string {
    if (!this.masker) return text;
    const isJson = typeof tryParseJson(text) === 'object';
    return isJson ? this.masker.maskJson(text) : this.masker.mask(text);
  }

  private values(values: JsonObject | undefined): JsonObject | undefined {
    const masked = values && tryParseJson(this.text(JSON.stringify(values)));
    return isJsonObject(masked) ? masked : undefined;
  }

  private expectations(expect: Expectations): Expectations {
    const call = (given: ExpectedCall): ExpectedCall => ({
      ...given,
      arguments: this.values(given.arguments),
    });
    return {
      mustTell: expect.mustTell?.map((text) => this.text(text)),
      mustAvoid: expect.mustAvoid?.map((text) => this.text(text)),
      mustCall: expect.mustCall?.map(call),
      mustNotCall: expect.mustNotCall?.map(call),
      allowedEdits: expect.allowedEdits?.map(call),
      stopAfterMustCall: expect.stopAfterMustCall,
    };
  }

  /**
   * Results are left out here, because each is written inside its call. So are a sub-agent's
   * messages, which the agent never saw.
   */
  private messages(messages: readonly Message[]): TestMessage[] {
    return messages
      .filter(({ isOutsideConversation, answers }) => !isOutsideConversation && !answers)
      .map((message) => this.message(message));
  }

  private message(message: Message): TestMessage {
    const { role, text, delivered, calls, verbatim } = message;
    const isAgent = role === 'assistant';
    const isOnlyCalls = isAgent && text === '' && calls.length > 0;
    const isSpoken = (isAgent || role === 'user') && bodyOf(message).trim() !== '';
    const isReactTurn = isAgent && this.source.harness.callStyle === 'react';
    return {
      ...(isOnlyCalls ? {} : { [isAgent ? 'agent' : role]: this.text(text) }),
      undelivered: (isSpoken && !delivered) || undefined,
      verbatim: isReactTurn && verbatim !== undefined ? this.text(verbatim) : undefined,
      calls: unlessEmpty(calls.map((call) => this.call(call))),
    };
  }

  private call(call: ToolCall): NonNullable<TestMessage['calls']>[number] {
    const result = call.result && this.source.messages[call.result.index];
    const isKeptAsText = !call.arguments || hasLongNumber(call.arguments);
    return {
      tool: call.name,
      arguments: isKeptAsText ? this.text(call.argumentsText) : this.values(call.arguments),
      result: result && this.text(bodyOf(result)),
      rejected: call.result?.rejected ? true : undefined,
    };
  }

  private tool({ name, description, parameters }: ToolSchema): TestTool {
    const { kind, kindIsGuess, unordered, ignored } = classifyTool(name, this.source);
    return {
      name,
      kind: kindIsGuess ? undefined : kind,
      unordered,
      ignored,
      description: description && this.text(description),
      parameters: this.values(parameters),
    };
  }
}

/** @param masker Replaces personal data. Undefined if masking is off. */
export function testOfRun(parts: TestParts, masker: Masker | undefined): TestFile {
  return new TestBuilder(parts.source, masker).build(parts);
}
