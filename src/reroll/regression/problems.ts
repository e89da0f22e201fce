import { isJsonObject, type JsonPath } from '../../transcript/json';
import { callsOf } from '../../transcript/run';
import { excerpt } from '../../transcript/text';
import { matches } from './check-calls';
import type { ExpectedCall, TestFile } from './schema';
import { runOfTest } from './to-run';

/** Something wrong in a test, at the path of its field. */
export interface FieldProblem {
  path: JsonPath;
  message: string;
}

const CALL_LISTS = ['mustCall', 'mustNotCall', 'allowedEdits'] as const;

/**
 * Why no call could ever match an entry. In `mustNotCall`, such a typo would make every agent pass.
 */
function whyUnmatchable(entry: ExpectedCall, test: TestFile): string | undefined {
  if (callsOf(runOfTest(test).source).some((call) => matches(entry, call))) return undefined;
  const { tools = [], userTools = [] } = test;
  const tool = [...tools, ...userTools].find(({ name }) => name === entry.tool);
  if (!tool) return `No tool is named "${excerpt(entry.tool)}". Correct it, or add it to tools.`;
  const properties = tool.parameters?.properties;
  if (!isJsonObject(properties)) return undefined;
  for (const [key, value] of Object.entries(entry.arguments ?? {})) {
    const name = `"${excerpt(key)}"`;
    if (!Object.hasOwn(properties, key))
      return `${excerpt(tool.name)} has no argument ${name}. Correct it, or add it to the tool's parameters.`;
    const property = properties[key];
    const isText = isJsonObject(property) && property.type === 'string';
    if (isText && (typeof value === 'number' || typeof value === 'boolean'))
      return `The argument ${name} is text, so put its value in quotes.`;
  }
  return undefined;
}

/** The first reason why a test that fits the schema still cannot work. */
export function problemIn(test: TestFile): FieldProblem | undefined {
  const { mustTell, mustAvoid, mustCall, mustNotCall, allowedEdits } = test.expect;
  if (![mustTell, mustAvoid, mustCall, mustNotCall].some((list) => list?.length) && !allowedEdits) {
    const message = 'It expects nothing. Add mustTell, mustAvoid, mustCall or mustNotCall.';
    return { path: ['expect'], message };
  }
  if (test.expect.stopAfterMustCall && !mustCall?.length)
    return { path: ['expect', 'stopAfterMustCall'], message: 'This needs a call in mustCall.' };
  if (test.original?.[0]?.user !== undefined) {
    const message = "This must be the agent's turn. Move the user's message to conversation.";
    return { path: ['original', 0], message };
  }
  for (const list of CALL_LISTS) {
    for (const [position, entry] of (test.expect[list] ?? []).entries()) {
      const message = whyUnmatchable(entry, test);
      if (message !== undefined) return { path: ['expect', list, position], message };
    }
  }
  return undefined;
}
