import { agentEdits } from '../transcript/edits';
import { bodyOf, type Run, type ToolCall, type ToolSchema } from '../transcript/run';
import { siteOf } from '../transcript/site';
import { excerpt, identifierWords } from '../transcript/text';
import { classifyTool } from '../transcript/tool-kinds';
import { termsOfName, tokensOf, wordSet } from '../transcript/words';
import { guardsFirstEdit, resultOf, type Report, type Rule } from './rule';

const CHANGING_VERBS = wordSet(
  'amend cancel change close delete edit exchange modify return update',
);
/** Matches a list of plain values. An id in such a list does not mean that its record was read. */
const LIST_OF_VALUES = /:\s*\[[^[\]{}]*\]/g;

/**
 * Whether the agent had a tool that reads such a record. If the log lists no tools, it is assumed
 * to have had one.
 */
function canLookUp(run: Run, noun: string): boolean {
  const readsIt = ({ name, parameters }: ToolSchema): boolean =>
    classifyTool(name, run).kind !== 'edit' &&
    `${name} ${JSON.stringify(parameters ?? {})}`.toLowerCase().includes(noun);
  return run.tools.length === 0 || run.tools.some(readsIt);
}

/** The id of the existing record that an edit changes: `order_id`, for `cancel_order`. */
function changedRecord(run: Run, edit: ToolCall): string | undefined {
  if (!identifierWords(edit.name).some((word) => CHANGING_VERBS.has(word))) return undefined;
  for (const [key, value] of Object.entries(edit.arguments ?? {})) {
    const [suffix, noun = ''] = identifierWords(key).toReversed();
    const isNamed = termsOfName(noun).some((term) => termsOfName(edit.name).includes(term));
    const isId = typeof value === 'string' || typeof value === 'number';
    if (suffix === 'id' && isNamed && isId && canLookUp(run, noun)) return String(value);
  }
  return undefined;
}

/** The values in calls and their results, in whatever form a result is written. */
class SeenValues {
  private readonly tokens = new Set<string>();
  /**
   * Results are long, so they are tokenised only when an id is not found in any call's arguments.
   */
  private readonly unreadResults: string[] = [];

  add(call: ToolCall, result: string): void {
    this.addText(call.argumentsText);
    this.unreadResults.push(result);
  }

  has(id: string): boolean {
    const isSeen = (): boolean => tokensOf(id).every((token) => this.tokens.has(token));
    if (isSeen()) return true;
    for (const text of this.unreadResults.splice(0)) this.addText(text.replace(LIST_OF_VALUES, ''));
    return isSeen();
  }

  private addText(text: string): void {
    // A comma between the numbers of a table's row would join them into one token.
    for (const token of tokensOf(text.replaceAll(',', ' '))) this.tokens.add(token);
  }
}

export const unreadRecord: Rule = {
  name: 'unread-record',
  title: 'Changed a record that it had not read',
  description: 'The agent changed or cancelled a record that no earlier tool result had shown.',
  severity: 'warning',
  check({ run }) {
    const edits = new Set(agentEdits(run));
    if (edits.size === 0) return [];
    const seen = new SeenValues();
    const reports: Report[] = [];
    for (const message of run.messages) {
      const call = message.answers;
      if (!call || call.result?.rejected || call.kind === 'think') continue;
      const id = edits.has(call) ? changedRecord(run, call) : undefined;
      if (id !== undefined && !seen.has(id)) {
        reports.push({
          ...siteOf(run, call),
          message: `${call.name} changed ${excerpt(id)}, which the agent had never read. Look a record up before changing it.`,
          evidence: resultOf(run, call, 'The result of the change'),
          firstEdit: guardsFirstEdit(run, call.index),
        });
      }
      seen.add(call, bodyOf(message));
    }
    return reports;
  },
};
