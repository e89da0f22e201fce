import { appendFileSync, statSync, writeFileSync } from 'node:fs';
import { messagesOfCopy } from './logs';

const attributesOf = (values: Record<string, string>) =>
  Object.entries(values).map(([key, stringValue]) => ({ key, value: { stringValue } }));

/** A chat message in the shape of OpenTelemetry's GenAI conventions. */
function genAiMessage({ role, content, tool_calls, tool_call_id }) {
  if (role === 'tool')
    return { role, parts: [{ type: 'tool_call_response', id: tool_call_id, response: content }] };
  const calls = (tool_calls ?? []).map((call) => {
    const { name, arguments: values } = call.function ?? call;
    return { type: 'tool_call', id: call.id, name, arguments: values };
  });
  return { role, parts: [...(content ? [{ type: 'text', content }] : []), ...calls] };
}

/** A span for each request, which repeats the whole history, and one for each tool call. */
function spansOf(position: number) {
  const traceId = position.toString(16).padStart(32, '0');
  const messages = messagesOfCopy(position).map(genAiMessage);
  const span = (index: number, name: string, values: Record<string, string>) => ({
    traceId,
    spanId: (position * 1000 + index).toString(16).padStart(16, '0'),
    name,
    startTimeUnixNano: `${1_700_000_000_000 + 1000 * index}000000`,
    endTimeUnixNano: `${1_700_000_000_900 + 1000 * index}000000`,
    attributes: attributesOf({ 'gen_ai.operation.name': name, ...values }),
  });
  return messages.flatMap((message, index) => {
    if (message.role === 'assistant')
      return span(index, 'chat', {
        'gen_ai.request.model': 'model',
        'gen_ai.input.messages': JSON.stringify(messages.slice(0, index)),
        'gen_ai.output.messages': JSON.stringify([message]),
      });
    const [result] = message.parts;
    const call = messages[index - 1]?.parts.find(({ id }) => id && id === result?.id);
    if (message.role !== 'tool' || !call) return [];
    return span(index, 'execute_tool', {
      'gen_ai.tool.name': call.name,
      'gen_ai.tool.call.id': call.id,
      'gen_ai.tool.call.result': result.response ?? '',
    });
  });
}

/** Writes one OTLP document, with all its spans under one resource and one scope. */
export function writeOtlp(path: string, megabytes: number) {
  writeFileSync(path, '{"resourceSpans":[{"resource":{},"scopeSpans":[{"scope":{},"spans":[');
  for (let position = 0; statSync(path).size < megabytes * 1e6; position++)
    appendFileSync(
      path,
      (position > 0 ? ',' : '') + JSON.stringify(spansOf(position)).slice(1, -1),
    );
  appendFileSync(path, ']}]}]}');
  return path;
}
