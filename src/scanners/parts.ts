import { hasFault } from '../models/model-error';
import type { Message, Run } from '../transcript/run';
import type { Span } from '../transcript/span';
import { runData } from './review/run-data';
import { inTurn, type Scan } from './scanner';

/** About 100,000 tokens. A longer run is split without first being sent whole. */
const MOST_CHARACTERS_A_REQUEST = 400_000;
/** A longer run is skipped, to limit what one run can cost. */
const MOST_CHARACTERS_A_RUN = 4_000_000;
/** Fewer messages than this show too little to judge. */
const FEWEST_MESSAGES_A_PART = 6;
/**
 * Each part includes neighbouring messages, this share of its length on each side, so that the
 * judge sees a nearby correction.
 */
const OVERLAP = 0.25;

/** The part of a run that goes into one request. */
export interface RunPart {
  /** The JSON that the judge reads: the part's own messages and the overlap with its neighbours. */
  data: string;
  /** The indexes of the messages that belong to it and to no other part. */
  own: Span;
  seesStart: boolean;
}

type ReadPart<Reading> = (part: RunPart) => Promise<Reading>;

class TooLong extends Error {}

/** What a judge is shown of a run. */
export interface RunView {
  /** The texts of a message that are sent, which count towards the limit on a run's length. */
  textsOf(message: Message): string[];
  dataOf(run: Run, messages: readonly Message[]): string;
}

const WHOLE_RUN: RunView = {
  textsOf: ({ text, calls }) => [text, ...calls.map((call) => call.argumentsText)],
  dataOf: runData,
};

function lengthOf({ messages }: Run, view: RunView): number {
  const texts = messages.flatMap((message) => view.textsOf(message));
  return texts.reduce((sum, text) => sum + text.length, 0);
}

export function isOwnedBy({ own }: RunPart, { index }: { index: number }): boolean {
  return index >= own.start && index < own.end;
}

async function readRange<Reading>(
  run: Run,
  own: Span,
  read: ReadPart<Reading>,
  view: RunView,
): Promise<Reading[]> {
  const length = own.end - own.start;
  const margin = Math.ceil(length * OVERLAP);
  const from = Math.max(0, own.start - margin);
  const data = view.dataOf(run, run.messages.slice(from, own.end + margin));
  try {
    if (data.length <= MOST_CHARACTERS_A_REQUEST)
      return [await read({ data, own, seesStart: from === 0 })];
  } catch (error) {
    if (!hasFault(error, 'context')) throw error;
  }
  if (length < 2 * FEWEST_MESSAGES_A_PART) throw new TooLong();
  const middle = own.start + Math.ceil(length / 2);
  const halves = await inTurn([
    () => readRange(run, { start: own.start, end: middle }, read, view),
    () => readRange(run, { start: middle, end: own.end }, read, view),
  ]);
  return halves.flat();
}

/**
 * Reads a run in one request. If it does not fit the model's context, it is halved until the parts
 * fit.
 */
export async function readInParts<Reading>(
  run: Run,
  read: ReadPart<Reading>,
  view = WHOLE_RUN,
): Promise<Scan<Reading[]>> {
  if (lengthOf(run, view) > MOST_CHARACTERS_A_RUN)
    return { skipped: 'The run has over 4 million characters, the most that a judge is sent.' };
  try {
    return { result: await readRange(run, { start: 0, end: run.messages.length }, read, view) };
  } catch (error) {
    if (!(error instanceof TooLong)) throw error;
    return { skipped: 'The run is too long for the model, even in parts.' };
  }
}
