import {
  Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  LineCounter,
  parseDocument,
  visit,
  type Node,
} from 'yaml';
import type * as z from 'zod/v4';
import { formatPath, MAX_NESTING, type JsonPath } from '../../transcript/json';
import { asSentence, excerpt } from '../../transcript/text';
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

function repeatedKey(node: Node): Node | undefined {
  const seen = new Set<string>();
  const keys = isMap(node) ? node.items.map(({ key }) => key).filter(isScalar) : [];
  return keys.find(({ value }) => seen.size === seen.add(String(value)).size);
}

/** The first node that could make the file slow to read, or that could be read in two ways. */
function refusedNode(document: Document): { node: Node; message: string } | undefined {
  let refused: ReturnType<typeof refusedNode>;
  visit(document, {
    Node(_key, node, ancestors) {
      const repeated = repeatedKey(node);
      if (repeated)
        refused = {
          node: repeated,
          message: 'This key is given twice. Keep one, or begin a new item with "- ".',
        };
      else if (isAlias(node))
        refused = { node, message: 'A test may hold no alias. Write the value out.' };
      // Each level has two ancestors: a map, and a pair in it.
      else if (ancestors.length > 2 * MAX_NESTING)
        refused = { node, message: `It nests deeper than the limit of ${MAX_NESTING} levels.` };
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
  const lineCounter = new LineCounter();
  // The library's own search for repeated keys takes quadratic time.
  const options = { lineCounter, prettyErrors: false, uniqueKeys: false, stringKeys: true };
  const document = parseDocument(text, { ...options, schema: 'core', resolveKnownTags: false });
  const lineOf = (node: unknown): number =>
    Math.max(1, lineCounter.linePos((isNode(node) ? node.range?.[0] : 0) ?? 0).line);

  const [error] = [...document.errors, ...document.warnings];
  if (error) {
    const reason = error.code === 'MULTIPLE_DOCS' ? 'a file holds one test' : error.message;
    const message = asSentence(`This is not valid YAML: ${excerpt(reason, 200)}`);
    return { line: lineCounter.linePos(error.pos[0]).line, message };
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
