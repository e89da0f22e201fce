import * as z from 'zod/v4';
import { patternOf } from '../../../analysis/search';
import { PLACEHOLDER_NAME } from '../../../scanners/masking/candidate';
import type { Run } from '../../../transcript/run';
import { excerpt } from '../../../transcript/text';
import { entriesOf } from '../../check';
import { MaskedRun } from '../masked-run';
import { offsetInput, pageOf } from '../page';
import { compacted, MESSAGE_KINDS, passagesOfMessages, type Passage } from '../passages';
import { ANALYSIS } from '../served-logs';
import { defineTool } from '../tool';

const CHARACTERS_BEFORE = 60;
const LONGEST_SNIPPET = 200;
const MOST_INDEXES = 10;
const PLACEHOLDER = new RegExp(String.raw`\[${PLACEHOLDER_NAME.source}\]`, 'g');

function snippetOf(text: string, at: number): string {
  const start = Math.max(0, at - CHARACTERS_BEFORE);
  const rest = text.slice(start, at + 2 * LONGEST_SNIPPET).replace(/^[\udc00-\udfff]/, '');
  return (start > 0 ? '…' : '') + excerpt(rest, LONGEST_SNIPPET);
}

function searchedText({ kind, tool = '', text }: Passage): string {
  return kind === 'call' ? `${tool} ${text}` : text;
}

function isSearched({ kind }: Passage, only: string | undefined): boolean {
  return only === undefined ? kind !== 'system' : kind === only;
}

/**
 * A quick test on the unmasked run. Masking is slow and can only remove matches, so runs that fail
 * this are skipped.
 */
function mayMatch(run: Run, pattern: RegExp, only: string | undefined): boolean {
  const texts = passagesOfMessages(run)
    .filter((passage) => isSearched(passage, only))
    .map((passage) => searchedText({ ...passage, text: compacted(passage.text) }));
  return [...texts, run.id ?? '', run.task ?? ''].some((text) => text.search(pattern) !== -1);
}

/** Where the first match outside the placeholders starts, or -1. */
function matchIn(text: string, pattern: RegExp): number {
  return text.replace(PLACEHOLDER, (name) => '\0'.repeat(name.length)).search(pattern);
}

/** Only masked text counts, so that no hit or snippet can confirm a guess at a masked value. */
function hitIn(masked: MaskedRun, pattern: RegExp, only: string | undefined): object | undefined {
  const { run, id, task, outcome } = masked.heading();
  const matching = masked.messages.filter(
    (passage) => isSearched(passage, only) && matchIn(searchedText(passage), pattern) !== -1,
  );
  const [first] = matching;
  if (!first) {
    const isNamed = [id, task].some((name = '') => matchIn(name, pattern) !== -1);
    return isNamed && only === undefined ? { run, id, task, outcome } : undefined;
  }
  const text = searchedText(first);
  const indexes = [...new Set(matching.map(({ index }) => index))];
  return {
    run,
    id,
    task,
    outcome,
    indexes: indexes.slice(0, MOST_INDEXES),
    moreIndexes: indexes.length > MOST_INDEXES ? indexes.length - MOST_INDEXES : undefined,
    kind: first.kind,
    tool: first.tool,
    snippet: snippetOf(text, matchIn(text, pattern)),
  };
}

export const searchRuns = defineTool({
  name: 'search_runs',
  title: 'Search Agent Logs',
  description:
    'Finds the runs that hold a text, ignoring case, in their messages, tool calls, results, id or task. Gives the indexes of the matching messages and a snippet of the first. Masked personal data and its placeholders cannot be found.',
  input: z.strictObject({
    text: z
      .string()
      .min(1)
      .max(200)
      .describe(
        'Plain text, not a pattern. JSON is searched without spaces, as in "status":"open".',
      ),
    log: z.string().optional().describe("The log's name. Leave it out to search all logs."),
    in: z
      .enum(MESSAGE_KINDS)
      .optional()
      .describe(
        'Only this kind of text: "agent" is what the user was told, and "error" is the result of a failed call. By default all but "system".',
      ),
    offset: offsetInput,
  }),
  async answer(logs, input, signal) {
    const paths = input.log === undefined && logs.paths[0] ? logs.paths : [logs.find(input.log)];
    const pattern = patternOf(input.text);
    const hits: object[] = [];
    let searched = 0;
    for (const log of paths) {
      const name = input.log === undefined && paths.length > 1 ? logs.nameOf(log) : undefined;
      for (const { position } of await entriesOf(logs.service, log)) {
        signal?.throwIfAborted();
        searched++;
        const ref = { log, run: position };
        const run = await logs.service.reviewedRun(ref, ANALYSIS.judgeChoice);
        if (!mayMatch(run, pattern, input.in)) continue;
        const hit = hitIn(await MaskedRun.load(logs.service, ref), pattern, input.in);
        if (hit) hits.push({ log: name, ...hit });
      }
    }
    return { runsSearched: searched, runs: await pageOf(hits, input.offset, (hit) => hit) };
  },
});
