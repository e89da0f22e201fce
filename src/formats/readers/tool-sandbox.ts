import * as z from 'zod/v4';
import type { Json } from '../../transcript/json';
import { messageList, systemPrompt } from '../dialects/messages';
import { numeric, optional } from '../fields';
import type { Format, RunDraft } from '../format';

/** ToolSandbox scores by similarity, and a run that did all that was asked rarely reaches 1. */
export const PASSING_SIMILARITY = 0.8;

const scenario = z.object({
  result: z.object({ name: z.string(), similarity: numeric, exception_type: optional(z.string()) }),
  brief: optional(z.string()),
  conversation: optional(messageList),
});

function read(record: Json): RunDraft {
  const { result, brief, conversation } = scenario.parse(record);
  if (!conversation && result.exception_type === undefined) {
    throw new Error(`trajectories/${result.name}/conversation.json is missing`);
  }
  const graded = result.similarity >= PASSING_SIMILARITY ? 'passed' : 'failed';
  return {
    id: result.name,
    task: result.name,
    domainName: 'phone',
    benchmark: { name: 'toolsandbox', setup: { scenario: result.name } },
    outcome: result.exception_type === undefined ? graded : 'crashed',
    earlyEnding: result.exception_type,
    brief,
    policy: systemPrompt(conversation ?? []),
    harness: { deliversTextBesideCalls: false, initialState: `task ${result.name}` },
    messages: conversation ?? [],
  };
}

/** `result_summary.json`, whose records are joined with the conversations beside it. */
export const toolSandbox: Format = {
  name: 'toolsandbox',
  listKey: 'per_scenario_results',
  recognises: (_, listKey) => listKey === 'per_scenario_results',
  reader: () => read,
};
