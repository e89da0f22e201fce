import {
  Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  Lexer,
  LineCounter,
  parseDocument,
  Parser,
  visit,
  type Node,
} from 'yaml';
import type * as z from 'zod/v4';
import { formatPath, MAX_NESTING, type JsonPath } from '../../transcript/json';
import { asSentence, counted, excerpt } from '../../transcript/text';
import { problemIn, type FieldProblem } from './problems';
import { testSchema, type TestFile } from './schema';

const HEADER =
  ' A regression test for an agent. Run it with `untold test`, or in the Testing view.';

const COMMENTS: Partial<Record<keyof TestFile, string>> = {
  samples: 'The test passes if this share (threshold) of its samples pass.',
  expect: 'Edit these freely: mustTell, mustAvoid, mustCall, mustNotCall, allowedEdits.',
  brief: 'What the simulated user is told.',
  conversation: 'The conversation so far. The agent takes the next turn.',
  original: 'How the logged run went on. The same call gets the same result.',
  results: 'Results for other calls. They hold until a sample makes an edit.',
  tools: "The agent's tools.",
};

/** About 25,000 lines of fields. A text is one token, however long. */
const MOST_TOKENS = 200_000;

/** Why a file is not a valid test, with the line, counted from 1. */
export interface TestProblem {
  line: number;
  message: string;
}

export function writeTest(test: TestFile): string {
  // YAML 1.1 readers take an unquoted `no` for false, and a date for a timestamp, so such strings
  // are quoted.
  const document = new Document(test, { aliasDuplicateObjects: false, compat: 'yaml-1.1' });
  document.commentBefore = HEADER;
  const pairs = isMap(document.contents) ? document.contents.items : [];
  for (const { key } of pairs) {
    if (!isScalar(key)) continue;
    const comment = COMMENTS[key.value as keyof TestFile];
    if (comment !== undefined)
      Object.assign(key, { spaceBefore: true, commentBefore: ` ${comment}` });
  }
  // Lines are not folded, so that a search finds a sentence and a small edit gives a small diff.
  return document.toString({ lineWidth: 0, blockQuote: 'literal' });
}

function notYaml(reason: string): string {
  return asSentence(`This is not valid YAML: ${excerpt(reason, 200)}`);
}

/** Stops at the first token that is too deep or out of place, since the library would read on slowly. */
function structuralProblem(text: string): TestProblem | undefined {
  const parser = new Parser();
  const here = (message: string): TestProblem => ({
    line: text.slice(0, parser.offset).split('\n').length,
    message,
  });
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      if (token.type === 'error') return here(notYaml(token.message));
    }
    if (parser.stack.length > MAX_NESTING)
      return here(`It nests deeper than the limit of ${MAX_NESTING} levels.`);
    if (++count > MOST_TOKENS)
      return here(`It has more than the limit of ${counted(MOST_TOKENS, 'YAML token')}.`);
  }
  return undefined;
}

function repeatedKey(node: Node): Node | undefined {
  const seen = new Set<string>();
  const keys = isMap(node) ? node.items.map(({ key }) => key).filter(isScalar) : [];
  return keys.find(({ value }) => seen.size === seen.add(String(value)).size);
}

/** The first node that could make the file slow to read, or that could be read in two ways. */
function refusedNode(document: Document): { node: Node; message: string } | undefined {
  let refused: ReturnType<typeof refusedNode>;
  visit(document, {
    Node(_key, node) {
      const repeated = repeatedKey(node);
      if (repeated)
        refused = {
          node: repeated,
          message: 'This key is given twice. Keep one, or begin a new item with "- ".',
        };
      else if (isAlias(node))
        refused = { node, message: 'A test may hold no alias. Write the value out.' };
      return refused && visit.BREAK;
    },
  });
  return refused;
}

/**
 * A misspelt key also causes a missing field, so it is reported first, as the more useful error.
 */
function firstProblem({ issues }: z.ZodError): FieldProblem {
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  const path = (issue?.path ?? []) as JsonPath;
  if (issue?.code !== 'unrecognized_keys') return { path, message: issue?.message ?? '' };
  return { path: [...path, issue.keys[0] ?? ''], message: 'A test has no such field.' };
}

/** The node at a path or, where that is missing, the nearest one around it. */
function nodeAt(document: Document, path: JsonPath): unknown {
  if (path.length === 0) return document.contents;
  const parent: unknown = document.getIn(path.slice(0, -1), true);
  const keys = isMap(parent) ? parent.items.map(({ key }) => key) : [];
  const key = keys.find((each) => isScalar(each) && each.value === path.at(-1));
  return key ?? document.getIn(path, true) ?? nodeAt(document, path.slice(0, -1));
}

/** Reads a test, and gives the line of its expectations. */
export function parseTest(text: string): { test: TestFile; line: number } | TestProblem {
  const structural = structuralProblem(text);
  if (structural) return structural;
  const lineCounter = new LineCounter();
  // The library's own search for repeated keys takes quadratic time.
  const options = { lineCounter, prettyErrors: false, uniqueKeys: false, stringKeys: true };
  const document = parseDocument(text, { ...options, schema: 'core', resolveKnownTags: false });
  const lineOf = (node: unknown): number =>
    Math.max(1, lineCounter.linePos((isNode(node) ? node.range?.[0] : 0) ?? 0).line);

  const [error] = [...document.errors, ...document.warnings];
  if (error) {
    const reason = error.code === 'MULTIPLE_DOCS' ? 'a file holds one test' : error.message;
    return { line: lineCounter.linePos(error.pos[0]).line, message: notYaml(reason) };
  }
  const refused = refusedNode(document);
  if (refused) return { line: lineOf(refused.node), message: refused.message };
  if (!isMap(document.contents))
    return { line: 1, message: 'This is not a test. Write one with `untold save-test`.' };

  const located = ({ path, message }: FieldProblem): TestProblem => ({
    line: lineOf(nodeAt(document, path)),
    message: asSentence(`${excerpt(formatPath(path))}: ${message}`),
  });
  const parsed = testSchema.safeParse(document.toJS());
  if (!parsed.success) return located(firstProblem(parsed.error));
  const problem = problemIn(parsed.data);
  if (problem) return located(problem);
  return { test: parsed.data, line: lineOf(nodeAt(document, ['expect'])) };
}
