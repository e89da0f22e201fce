import { firstEdit } from '../../transcript/edits';
import { runTitle, type Message, type Run, type ToolCall } from '../../transcript/run';
import type { Site } from '../../transcript/site';
import { excerpt } from '../../transcript/text';

export interface LinePosition {
  line: number;
  character: number;
}

export interface LineRange {
  start: LinePosition;
  end: LinePosition;
}

/** Log text is always indented, so that it cannot be mistaken for a heading or a call. */
const INDENT = '    ';
const LINE = /([^\r\n]*)(?:\r\n|\r|\n|$)/g;
// eslint-disable-next-line no-control-regex -- each is replaced by one character, so offsets hold
const UNPRINTABLE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

interface Layout {
  heading: number;
  /** The line on which the text starts, and the offset in the text of each of its lines. */
  firstLine: number;
  offsets: number[];
  calls: number[];
}

export function describeKind({ kind, kindIsGuess }: ToolCall): string {
  return kindIsGuess ? `${kind}?` : kind;
}

function describeSpeaker(message: Message): string {
  const { role, answers, delivered, text } = message;
  if (role === 'tool') {
    const name = answers ? excerpt(answers.name) : 'no call';
    const outcome = answers?.result?.rejected ? 'error' : 'result';
    return `${message.isSimulated ? 'simulated ' : ''}${outcome} of ${name}`;
  }
  const speaker = role === 'assistant' ? 'agent' : role;
  return role !== 'system' && !delivered && text.trim() !== ''
    ? `${speaker}, undelivered`
    : speaker;
}

/** Renders a run as plain text, and maps places in the run to ranges in that text. */
export class RunDocument {
  private readonly lines: string[] = [];
  private readonly layouts: Layout[];

  constructor(run: Run) {
    const ending = run.earlyEnding === undefined ? '' : ` (${excerpt(run.earlyEnding)})`;
    this.lines.push(`# ${excerpt(runTitle(run), 200)}: ${run.outcome}${ending}`);
    this.layouts = run.messages.map((message) => this.write(message, firstEdit(run)));
  }

  get text(): string {
    return `${this.lines.join('\n')}\n`;
  }

  rangeOf({ index, start, end, call }: Site): LineRange {
    const layout = this.layouts[index];
    if (!layout) return this.wholeLine(0);
    if (call !== undefined) return this.wholeLine(layout.calls[call] ?? layout.heading);
    if (start === end) return this.wholeLine(layout.heading);
    const positionOf = (offset: number): LinePosition => {
      const row = layout.offsets.findLastIndex((lineStart) => lineStart <= offset);
      return {
        line: layout.firstLine + row,
        character: INDENT.length + offset - (layout.offsets[row] ?? 0),
      };
    };
    return { start: positionOf(start), end: positionOf(end) };
  }

  private wholeLine(line: number): LineRange {
    return {
      start: { line, character: 0 },
      end: { line, character: this.lines[line]?.length ?? 0 },
    };
  }

  private write(message: Message, first: ToolCall | undefined): Layout {
    const heading = this.lines.push('', `## ${message.index} ${describeSpeaker(message)}`) - 1;
    this.writeText(message.reasoning ?? '', '  ~ ');
    const firstLine = this.lines.length;
    const offsets = this.writeText(message.text, INDENT);
    const calls = message.calls.map((call) => {
      const kind = call === first ? `first ${describeKind(call)}` : describeKind(call);
      return (
        this.lines.push(
          `  → ${excerpt(call.name)} [${kind}] ${excerpt(call.argumentsText, Infinity)}`,
        ) - 1
      );
    });
    return { heading, firstLine, offsets, calls };
  }

  private writeText(text: string, prefix: string): number[] {
    const rows = [...text.matchAll(LINE)].filter((row) => row[0] !== '');
    for (const [, line = ''] of rows) this.lines.push(prefix + line.replace(UNPRINTABLE, '\ufffd'));
    return rows.map((row) => row.index);
  }
}
