import * as z from 'zod/v4';
import { tryParseJson } from '../../../transcript/json';
import { counted } from '../../../transcript/text';
import { findRun, runInput } from '../filters';
import { MaskedRun } from '../masked-run';
import { offsetInput, pageOf } from '../page';
import type { Passage } from '../passages';
import { defineTool, logInput } from '../tool';

/**
 * Splits a long text into pieces of 3,000 characters. The `u` flag keeps surrogate pairs together.
 */
const PIECE = /.{1,3000}/gsu;
/** A system prompt is cut to this opening, since it is the same in many runs. */
const OPENING = /^.{0,800}/su;

/**
 * Text that is JSON is embedded as a value, which needs no escapes, unless parsing would change it.
 */
function whole({ text, ...passage }: Passage): object {
  const json = tryParseJson(text);
  const isExact = typeof json === 'object' && JSON.stringify(json) === text;
  return isExact ? { ...passage, json } : { ...passage, text };
}

function inPieces(passage: Passage): object[] {
  const pieces = passage.text.match(PIECE) ?? [];
  if (pieces.length <= 1) return [whole(passage)];
  return pieces.map((text, at) => ({ ...passage, text, piece: `${at + 1} of ${pieces.length}` }));
}

function shortened(passage: Passage): object {
  const { index = 0, kind, text } = passage;
  const [start = ''] = text.match(kind === 'system' ? OPENING : PIECE) ?? [];
  if (start === text) return whole(passage);
  const rest = counted(text.length - start.length, 'more character');
  return { ...passage, text: start, cut: `${rest}. To read all, set from and to to ${index}.` };
}

export const readRun = defineTool({
  name: 'read_run',
  title: 'Read a Run of an Agent Log',
  description:
    'Reads one conversation, or the messages from one index to another. "agent" is what the user received; "undelivered" and "reasoning" never reached them. A "?" marks a guessed tool kind. Long texts are cut unless from equals to. With part "setup" it reads the system prompt and tool schemas instead, and for a benchmark the simulated user\'s brief and the expected calls.',
  input: z.strictObject({
    log: logInput,
    run: runInput,
    part: z.enum(['messages', 'setup']).default('messages'),
    from: z.int().min(0).default(0).describe('The index of the first message to read.'),
    to: z.int().min(0).optional().describe('The index of the last message to read.'),
    offset: offsetInput,
  }),
  async answer(logs, { log: name, run, part, from, to = Infinity, offset }) {
    const log = logs.find(name);
    const masked = await MaskedRun.load(logs.service, await findRun(logs, log, run));
    const lastIndex = masked.messages.at(-1)?.index ?? 0;
    if (from > Math.min(to, lastIndex))
      throw new Error(`That range holds no message. The run has messages 0 to ${lastIndex}.`);
    const wanted =
      part === 'setup'
        ? masked.setUp()
        : masked.messages.filter(({ index = 0 }) => index >= from && index <= to);
    const isInFull = part === 'setup' || from === to;
    const items = isInFull ? wanted.flatMap(inPieces) : wanted.map(shortened);
    return {
      log: logs.nameOf(log),
      ...masked.heading(),
      lastIndex,
      [part]: await pageOf(items, offset, (item) => item, Infinity),
    };
  },
});
