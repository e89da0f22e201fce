import { reactResult } from '../../formats/dialects/react';
import { runFrom } from '../../formats/format';
import type { MessageDraft } from '../../transcript/conversation';
import { tookEffect } from '../../transcript/edits';
import { memoize } from '../../transcript/memoize';
import { callsOf, type Domain, type Role, type Run, type ToolSchema } from '../../transcript/run';
import type { ToolResult, ToolsByParty } from '../environments/environment';
import { EnvironmentState } from '../environments/recordings';
import { actionOf } from '../target';
import type { TestFile, TestMessage, TestTool } from './schema';

/** A test as a logged run, which the rollout loop continues from message `at`. */
export interface TestRun {
  source: Run;
  at: number;
  tools: ToolsByParty;
}

function roleOf({ system, user, tool }: TestMessage): Role {
  if (system !== undefined) return 'system';
  if (tool !== undefined) return 'tool';
  return user === undefined ? 'assistant' : 'user';
}

function draftsOf(message: TestMessage, position: number, isReact: boolean): MessageDraft[] {
  const { system, user, agent, tool, undelivered, verbatim } = message;
  const calls = (message.calls ?? []).map((call, each) => ({
    ...call,
    id: `call_${position}_${each}`,
  }));
  const results = calls.flatMap(({ id, result, rejected = false }) => {
    if (result === undefined) return [];
    const draft: MessageDraft = isReact ? reactResult(result) : { role: 'tool', text: result };
    return { ...draft, callId: id, isError: rejected, isSuccess: !rejected };
  });
  const draft: MessageDraft = {
    role: roleOf(message),
    text: system ?? user ?? agent ?? tool ?? '',
    undelivered,
    verbatim,
    // This id matches no call, so that the output is not taken for the result of an unanswered one.
    callId: tool === undefined ? undefined : 'none',
    calls: calls.map(({ id, tool: name, arguments: values = {} }) => ({
      id,
      name,
      argumentsText: typeof values === 'string' ? values : JSON.stringify(values),
    })),
  };
  return [draft, ...results];
}

function schemasOf(tools: readonly TestTool[] = []): ToolSchema[] {
  return tools.map(({ name, description, parameters }) => ({ name, description, parameters }));
}

function domainOf({ tools = [], userTools = [] }: TestFile): Domain {
  const traits = [...userTools, ...tools].flatMap(({ name, kind, unordered, ignored }) =>
    kind === undefined ? [] : [[name, { kind, unordered, ignored }] as const],
  );
  return Object.fromEntries(traits);
}

export const runOfTest = memoize((test: TestFile): TestRun => {
  const { conversation, original = [], harness = {} } = test;
  const {
    callStyle = 'native',
    deliversTextBesideCalls = true,
    runsFirstCallOnly = false,
  } = harness;
  const drafts = [...conversation, ...original].map((message, position) =>
    draftsOf(message, position, callStyle === 'react'),
  );
  const tools = { assistant: schemasOf(test.tools), user: schemasOf(test.userTools) };
  const draft = {
    messages: drafts.flat(),
    policy: test.policy ?? conversation[0]?.system,
    brief: test.brief,
    tools: tools.assistant,
    harness: { callStyle, deliversTextBesideCalls, runsFirstCallOnly },
  };
  const at = drafts.slice(0, conversation.length).flat().length;
  return { source: runFrom(draft, 0, domainOf(test)), at, tools };
});

/** The environment as the first `at` messages leave it. */
export function stateAt(source: Run, at: number): EnvironmentState {
  const state = new EnvironmentState(source);
  for (const call of callsOf(source)) {
    if (call.index < at && tookEffect(call)) state.advance(call);
  }
  return state;
}

/** The entries of `results`, by the keys under which the recorded environment asks for them. */
export const resultsOfTest = memoize((test: TestFile): Map<string, ToolResult> => {
  const { source, at } = runOfTest(test);
  const state = stateAt(source, at);
  const entries = (test.results ?? []).flatMap(({ tool, arguments: values = {}, ...answer }) => {
    const action = actionOf(source, { name: tool, arguments: values });
    const result = { text: answer.result, isError: answer.rejected ?? false };
    return state.keysOf({ ...action, by: 'assistant' }).map((key) => [key, result] as const);
  });
  return new Map(entries);
});
