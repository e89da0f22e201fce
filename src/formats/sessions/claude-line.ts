import * as z from 'zod/v4';
import { anyJson, asText, ifValid, jsonObject, objectAt } from '../fields';

/** One line of a Claude Code session. */
export const sessionLine = z.object({
  type: ifValid(z.string()),
  subtype: ifValid(z.string()),
  uuid: ifValid(z.string()),
  parentUuid: ifValid(z.string().nullable()),
  sessionId: anyJson,
  session_id: anyJson,
  message: ifValid(jsonObject),
  attachment: ifValid(z.object({ type: z.literal('queued_command'), prompt: anyJson })),
  isMeta: ifValid(z.boolean()),
  isCompactSummary: ifValid(z.boolean()),
  isApiErrorMessage: ifValid(z.boolean()),
  isSidechain: ifValid(z.boolean()),
  parent_tool_use_id: ifValid(z.string()),
  is_error: ifValid(z.boolean()),
  result: ifValid(z.string()),
  permission_denials: ifValid(z.array(z.object({ tool_use_id: z.string() }))),
  operation: ifValid(z.string()),
  reason: ifValid(z.string()),
  content: anyJson,
});

export type SessionLine = z.infer<typeof sessionLine> & {
  /** True if the user typed this message and the agent never received it. */
  isUnsent?: boolean;
};

/** The model name that Claude Code puts on messages that it writes itself, such as an API error. */
export const NO_MODEL = '<synthetic>';

/** Whether the program wrote the line's message, under the user's role or the agent's. */
export function isNotice({
  isMeta,
  isCompactSummary,
  isApiErrorMessage,
  message,
}: SessionLine): boolean {
  return (
    [isMeta, isCompactSummary, isApiErrorMessage].includes(true) || message?.model === NO_MODEL
  );
}

/** The text of a line on which the user speaks. A line of tool results has none. */
export function promptIn({ type, message, attachment }: SessionLine): string | undefined {
  const content = attachment?.prompt ?? (type === 'user' ? message?.content : undefined);
  if (!Array.isArray(content)) return content === undefined ? undefined : asText(content);
  const blocks = content.map(objectAt);
  if (blocks.some((block) => block.type === 'tool_result')) return undefined;
  return blocks.map(({ text }) => asText(text)).join('\n');
}
