import { createScanner } from 'jsonc-parser';
import { tryParseJson } from '../../transcript/json';
import { bodyOf, type Message, type Run } from '../../transcript/run';
import { excerpt } from '../../transcript/text';

// This file writes a run as JSON for the judge. The JSON is joined as text, because parsing and
// rewriting a result would change its numbers, and then the judge's quotes would not be found.

const LONGEST_DESCRIPTION = 400;

/** JSON without its spaces and escapes, which cost tokens. Any other text becomes a JSON string. */
export function asJson(text: string): string {
  if (typeof tryParseJson(text) !== 'object') return JSON.stringify(text);
  const scanner = createScanner(text, true);
  const tokens: string[] = [];
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const token = text.slice(scanner.getTokenOffset(), scanner.getPosition());
    tokens.push(token.startsWith('"') ? JSON.stringify(scanner.getTokenValue()) : token);
  }
  return tokens.join('');
}

function textField(message: Message): string[] {
  const { role, delivered } = message;
  const text = bodyOf(message);
  if (role === 'tool') return [`"result":${asJson(text)}`];
  if (text.trim() === '') return [];
  const speaker = role === 'assistant' ? 'agent' : role;
  return [`"${delivered || role === 'system' ? speaker : 'undelivered'}":${JSON.stringify(text)}`];
}

function messageData(run: Run, message: Message): string {
  const { index, role, calls, answers } = message;
  const fields = [`"index":${index}`];
  // Results of parallel calls can come in any order, so each is labelled with the call that it
  // answers.
  const siblings = answers && run.messages[answers.index]?.calls;
  if (answers && (siblings?.length !== 1 || answers.index !== index - 1))
    fields.push(`"of":${JSON.stringify(`${answers.name} ${excerpt(answers.argumentsText)}`)}`);
  fields.push(...textField(message));
  if (calls.length > 0) {
    const list = calls.map(
      (call) => `{${JSON.stringify(call.name)}:${asJson(call.argumentsText)}}`,
    );
    fields.push(`"${role === 'user' ? 'userCalls' : 'calls'}":[${list.join(',')}]`);
  }
  return `{${fields.join(',')}}`;
}

/** The benchmark's grade, brief and expectations. They are sent only for a failed run. */
function gradingOf({ outcome, brief, expected, earlyEnding }: Run): object {
  if (outcome !== 'failed') return { earlyEnding };
  return {
    grade: outcome,
    earlyEnding,
    simulatedUserBrief: brief,
    expectedEdits: expected?.actions
      .filter(({ kind }) => kind !== 'read' && kind !== 'think')
      .map((action) => ({ [action.name]: action.arguments })),
    expectedAnswers: expected?.answers.length ? expected.answers : undefined,
  };
}

/**
 * Writes some or all of a run's messages. The policy and tools come first, since runs share them
 * and servers can cache a shared prefix.
 */
export function runData(run: Run, messages: readonly Message[]): string {
  const tools = run.tools.map(({ name, description = '' }) => [
    name,
    excerpt(description, LONGEST_DESCRIPTION),
  ]);
  const header = JSON.stringify({
    policy: run.policy ?? '',
    tools: Object.fromEntries(tools) as unknown,
    ...gradingOf(run),
    excerpt: messages.length < run.messages.length || undefined,
  });
  const lines = messages
    .filter(({ role, text }) => role !== 'system' || text !== run.policy)
    .map((message) => messageData(run, message));
  return `${header.slice(0, -1)},"messages":[\n${lines.join(',\n')}\n]}`;
}
