import { actionKey } from '../../compare/edit-diff';
import { tookEffect } from '../../transcript/edits';
import type { JsonObject } from '../../transcript/json';
import { leavesOf } from '../../transcript/leaves';
import { bodyOf, callsOf, type Run, type ToolCall } from '../../transcript/run';
import { tokensOf } from '../../transcript/words';

const MOST_OF_THE_TOOL = 4;
const MOST_REJECTED = 3;
const MOST_OF_OTHER_TOOLS = 2;
/**
 * Trying a candidate means reading its run again, so only this many are tried for each call that is
 * wanted.
 */
const CANDIDATES_PER_PLACE = 10;
/** This limits the index's size when an argument is a whole document. */
const MOST_TERMS = 100;

/** A call with the result that it got. */
export interface AnsweredCall {
  name: string;
  argumentsText: string;
  result: string;
  isRejected: boolean;
}

/** A call that another run of the log made. */
export interface LikeCall extends AnsweredCall {
  run: number;
  /**
   * Whether the call saw the same data as the run being continued, that data after an edit, or
   * other data.
   */
  data: 'same' | 'changed' | 'other';
}

export type AskedCall = Pick<ToolCall, 'name' | 'arguments'>;

interface Entry {
  run: number;
  resultIndex: number;
  name: string;
  task: string | undefined;
  initialState: string | undefined;
  isAfterEdit: boolean;
  tookEffect: boolean;
  isRejected: boolean;
  terms: string[];
}

/**
 * Each word of a value is indexed alone and with its argument's name, so that a call with two
 * values swapped is less similar.
 */
function termsOfArguments(values: JsonObject = {}): string[] {
  const terms = leavesOf(values).flatMap(({ path, value }) => {
    const name = path.findLast((step) => typeof step === 'string') ?? '';
    return tokensOf(String(value)).flatMap((token) => [token, `${name}=${token}`]);
  });
  return [...new Set(terms)].slice(0, MOST_TERMS);
}

/** The call with its result, if it has one. */
export function answeredCall(
  { messages }: Pick<Run, 'messages'>,
  { name, argumentsText, result }: ToolCall,
): AnsweredCall | undefined {
  const message = result && messages[result.index];
  return message && { name, argumentsText, result: bodyOf(message), isRejected: result.rejected };
}

/** Finds the calls of a log that say most about what another call would return. */
export class CallIndex {
  private readonly entries: Entry[] = [];
  private readonly termCounts = new Map<string, number>();

  /** @param runAt Gives a run again, so that no result has to be held in memory. */
  constructor(private readonly runAt: (position: number) => Run) {}

  add(run: Run): void {
    let isAfterEdit = false;
    for (const call of callsOf(run)) {
      const { name, kind, result } = call;
      if (result && kind !== 'think' && !run.messages[result.index]?.isSimulated) {
        const terms = termsOfArguments(call.arguments);
        for (const term of terms) this.termCounts.set(term, (this.termCounts.get(term) ?? 0) + 1);
        this.entries.push({
          run: run.position,
          resultIndex: result.index,
          name,
          task: run.task,
          initialState: run.harness.initialState,
          isAfterEdit,
          tookEffect: tookEffect(call),
          isRejected: result.rejected,
          terms,
        });
      }
      isAfterEdit ||= tookEffect(call);
    }
  }

  /**
   * Similar calls: some of the same tool that were rejected, some that were accepted, and other
   * tools' lookups of the same records.
   */
  like(source: Run, call: AskedCall): LikeCall[] {
    const { initialState } = source.harness;
    const sharesData = (entry: Entry): boolean =>
      initialState !== undefined && entry.initialState === initialState;
    // Edits from other trials of the same task are left out, since they could give away the
    // expected edit.
    const mayBeTheAnswer = (entry: Entry): boolean =>
      entry.tookEffect && source.task !== undefined && entry.task === source.task;
    const asked = new Set(termsOfArguments(call.arguments));
    const ranked = this.entries
      .filter((entry) => entry.run !== source.position && !mayBeTheAnswer(entry))
      .map((entry) => ({ ...entry, likeness: this.likeness(entry, asked) }))
      .sort((a, b) => b.likeness - a.likeness || Number(a.isAfterEdit) - Number(b.isAfterEdit));

    const ofTool = ranked.filter(({ name }) => name === call.name);
    const accepted = ofTool.filter(({ isRejected }) => !isRejected);
    const rejected = ofTool.filter(({ isRejected }) => isRejected);
    const lookups = ranked
      .filter((entry) => entry.name !== call.name && entry.likeness > 0 && sharesData(entry))
      .filter((entry) => !entry.tookEffect && !entry.isRejected);
    return [
      ...this.distinct(rejected, MOST_REJECTED, sharesData),
      ...this.distinct(accepted, MOST_OF_THE_TOOL, sharesData),
      ...this.distinct(lookups, MOST_OF_OTHER_TOOLS, sharesData),
    ];
  }

  /** A rare term, such as an id, counts for more than a common one. */
  private likeness({ terms }: Entry, asked: ReadonlySet<string>): number {
    const weightOf = (term: string): number =>
      Math.log(1 + this.entries.length / (this.termCounts.get(term) ?? 1));
    return terms.reduce((sum, term) => sum + (asked.has(term) ? weightOf(term) : 0), 0);
  }

  /**
   * The first calls that differ from one another: accepted calls by their arguments, and rejected
   * ones by their error.
   */
  private distinct(
    entries: readonly Entry[],
    limit: number,
    sharesData: (entry: Entry) => boolean,
  ): LikeCall[] {
    const found = new Map<string, LikeCall>();
    for (const entry of entries.slice(0, limit * CANDIDATES_PER_PLACE)) {
      const run = this.runAt(entry.run);
      const call = run.messages[entry.resultIndex]?.answers;
      const answered = call && answeredCall(run, call);
      if (!answered) continue;
      const key = entry.isRejected ? answered.result.replace(/\S*\d\S*/g, '') : actionKey(call);
      const shared = entry.isAfterEdit ? 'changed' : 'same';
      const data = sharesData(entry) ? shared : 'other';
      if (!found.has(key)) found.set(key, { ...answered, run: entry.run, data });
      if (found.size === limit) break;
    }
    return [...found.values()];
  }
}
