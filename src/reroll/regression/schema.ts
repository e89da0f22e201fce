import * as z from 'zod/v4';
import { TOOL_KINDS } from '../../transcript/run';

// A test file is untrusted. No field names a program, an address, a model or another file, and
// unknown fields are refused.

export const DEFAULT_SAMPLES = 3;
const MOST_SAMPLES = 20;
const MOST_EXPECTATIONS = 50;
const MOST_ITEMS = 2000;

const SPEAKERS = ['system', 'user', 'agent', 'tool'] as const;

const toolName = z.string().min(1).describe("The tool's name.");
const values = z.record(z.string(), z.json());
const sentence = z.string().trim().min(1).max(4000);
const rejected = z.boolean().optional().describe('Whether the tool refused the call, or failed.');

const expectedCall = z.strictObject({
  tool: toolName,
  arguments: values.optional().describe('Arguments that the call has. It may have others too.'),
  exact: z.boolean().optional().describe('Whether the call has these arguments and no others.'),
});

const expectedCalls = z.array(expectedCall).max(MOST_EXPECTATIONS).optional();
const sentences = z.array(sentence).max(MOST_EXPECTATIONS).optional();

const expectations = z.strictObject({
  mustTell: sentences.describe(
    'What the user must be told before the agent acts, in words. A judge model decides.',
  ),
  mustAvoid: sentences.describe(
    'Mistakes that the agent must not make, in words. A judge model decides.',
  ),
  mustCall: expectedCalls.describe('Calls that must be made, in any order.'),
  mustNotCall: expectedCalls.describe('Calls that must not be made, or even tried.'),
  allowedEdits: expectedCalls.describe(
    'If this is given, any edit that is neither here nor in mustCall fails. Each entry allows one call.',
  ),
  stopAfterMustCall: z
    .boolean()
    .optional()
    .describe('Ends a sample as soon as it has made every call in mustCall.'),
});

const loggedCall = z.strictObject({
  tool: toolName,
  arguments: z
    .union([values, z.string()])
    .optional()
    .describe('The arguments, or their text as the model wrote it.'),
  result: z.string().optional().describe('What the tool answered, as text.'),
  rejected,
});

const message = z
  .strictObject({
    system: z.string().optional().describe('A system message.'),
    user: z.string().optional().describe('What the user said.'),
    agent: z.string().optional().describe('What the agent said.'),
    tool: z.string().optional().describe('Output of a tool that answers no call.'),
    undelivered: z.boolean().optional().describe('Whether nobody received the text.'),
    verbatim: z.string().optional().describe("A ReAct agent's whole output."),
    calls: z
      .array(loggedCall)
      .max(MOST_ITEMS)
      .optional()
      .describe("Tool calls. They are the agent's, unless the message has `user`."),
  })
  .refine((given) => {
    const [speaker, ...others] = SPEAKERS.filter((key) => given[key] !== undefined);
    if (!given.calls) return speaker !== undefined && others.length === 0;
    return others.length === 0 && speaker !== 'system' && speaker !== 'tool';
  }, 'Each message needs one of system, user, agent or calls. Begin the next message with "- "');

const messages = z.array(message).max(MOST_ITEMS);

const tool = z.strictObject({
  name: toolName,
  kind: z
    .enum(TOOL_KINDS)
    .optional()
    .describe('What the tool does. An edit changes something. Left out, it is guessed.'),
  unordered: z
    .array(z.array(z.string()))
    .optional()
    .describe('Groups of list arguments whose order has no effect.'),
  ignored: z.array(z.string()).optional().describe('Argument names that have no effect.'),
  description: z.string().optional(),
  parameters: values.optional().describe('The JSON Schema of its arguments.'),
});

const tools = z.array(tool).max(MOST_ITEMS).optional();

const harness = z.strictObject({
  callStyle: z
    .enum(['native', 'react'])
    .optional()
    .describe("Whether calls are structured, or written as `Action:` in the agent's text."),
  deliversTextBesideCalls: z
    .boolean()
    .optional()
    .describe('Whether the user receives text that comes with a tool call.'),
  runsFirstCallOnly: z
    .boolean()
    .optional()
    .describe("Whether only the first of a model's calls in one message is run."),
});

export const testSchema = z
  .strictObject({
    version: z
      .literal(1, 'Expected 1. A higher version needs a newer Untold')
      .describe("The version of this file's format."),
    name: z.string().trim().min(1).max(200).describe('What reports call this test.'),
    description: z.string().optional().describe('A note for people. No model reads it.'),
    samples: z
      .int()
      .min(1)
      .max(MOST_SAMPLES)
      .default(DEFAULT_SAMPLES)
      .describe('How many times the conversation is continued.'),
    threshold: z
      .number()
      .gt(0)
      .max(1)
      .default(1)
      .describe('The share of the samples that must pass. 1 means all of them.'),
    expect: expectations.describe('A sample passes if all of this holds after `conversation`.'),
    brief: z
      .string()
      .optional()
      .describe("What the simulated user is told. Left out, it goes by the user's messages."),
    conversation: messages.describe('The conversation so far. The agent takes the next turn.'),
    original: messages
      .optional()
      .describe(
        'How the logged run went on. The agent never sees this, but the same call gets the same result.',
      ),
    results: z
      .array(
        z.strictObject({
          tool: toolName,
          arguments: values.optional(),
          result: z.string().describe('What the tool answers, as text.'),
          rejected,
        }),
      )
      .max(MOST_ITEMS)
      .optional()
      .describe("Results for more of the agent's calls. They hold until a sample makes an edit."),
    policy: z
      .string()
      .optional()
      .describe("The agent's instructions, where no system message holds them."),
    tools: tools.describe("The agent's tools."),
    userTools: tools.describe('Tools that the simulated user can call.'),
    harness: harness.optional().describe('How the program that ran the conversation behaved.'),
  })
  .meta({ title: 'Untold test' });

export type TestFile = z.infer<typeof testSchema>;
export type Expectations = z.infer<typeof expectations>;
export type ExpectedCall = z.infer<typeof expectedCall>;
export type TestMessage = z.infer<typeof message>;
export type TestTool = z.infer<typeof tool>;
