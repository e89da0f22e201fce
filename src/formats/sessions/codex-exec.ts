import type { JsonObject } from '../../transcript/json';
import type { MessageDraft } from '../../transcript/conversation';
import { resultText } from '../dialects/parts';
import { asText, firstOf } from '../fields';
import { named } from '../not-understood';
import { verdictIn } from './codex-results';

// `codex exec --json` prints items of its own, which differ from those of a rollout.

const CALL_TYPES = [
  'command_execution',
  'file_change',
  'mcp_tool_call',
  'collab_tool_call',
  'web_search',
];

function callOf(item: JsonObject, type: string): MessageDraft {
  const input = firstOf(item, ['command', 'changes', 'query', 'prompt']) ?? null;
  const call = {
    id: asText(item.id) || undefined,
    name: asText(item.tool ?? type),
    argumentsText: asText(item.arguments ?? { input }),
  };
  return { role: 'assistant', text: '', calls: [call] };
}

function resultOf(item: JsonObject): MessageDraft {
  const output = firstOf(item, ['aggregated_output', 'result', 'error', 'agents_states']);
  const verdict = verdictIn(item);
  const text = resultText(output) || (verdict.isError ? asText(item.status) : '');
  return { role: 'tool', text, callId: asText(item.id) || undefined, ...verdict };
}

/** @param isFinished False for an item that was started and that the output breaks off in. */
export function draftsOfExecItem(item: JsonObject, isFinished: boolean): MessageDraft[] {
  const [type, text] = [asText(item.type ?? item.item_type), asText(item.text)];
  if (['agent_message', 'assistant_message', 'plan'].includes(type))
    return [{ role: 'assistant', text }];
  if (type === 'reasoning') return [{ role: 'assistant', text: '', reasoning: text }];
  if (CALL_TYPES.includes(type))
    return [callOf(item, type), ...(isFinished ? [resultOf(item)] : [])];
  const notUnderstood = ['error', 'todo_list'].includes(type) ? [] : [named('item type', type)];
  return [{ role: 'system', text: asText(item), notUnderstood }];
}
