import type { Json, JsonObject } from '../transcript/json';
import type { Domain, Run } from '../transcript/run';
import { decode, describeReadError, readBytes } from './bytes/json-text';
import { SourceFile } from './bytes/source-file';
import { RecordMap, type SourceRange, type SourceSite } from './bytes/source-map';
import { copyStandardInput, STANDARD_INPUT } from './bytes/standard-input';
import { openPart, type FilePart } from './bytes/temporary-file';
import { DamageList, type Damage } from './damage';
import { provenanceOf, runFrom, type Format, type RunDraft, type RunReader } from './format';
import type { NotUnderstood } from './not-understood';
import {
  contentsOf,
  JSON_FAULTS,
  layoutOf,
  type Contents,
  type Layout,
} from './records/open-records';

const CHANGED = 'The log has changed on disk. Open it again.';

/** All that another thread needs to open the same bytes without scanning them. */
export interface Index extends Layout {
  version: string;
  /** The copy of standard input, if that is the log. */
  piped: FilePart | undefined;
}

/** What the user's configuration says of how to read a log. */
export interface ReadingSettings {
  tools?: Domain;
  messagesKey?: string | undefined;
}

/** An indexed log. It keeps no run in memory: each is parsed when it is asked for. */
export class LogFile {
  readonly format: Format;
  /** This includes unreadable records, so that damage never renumbers a run. */
  readonly runCount: number;
  private readonly readRun: RunReader;

  /** Throws, saying what was found and where, if the file is not a log. */
  static async open(path: string, settings: ReadingSettings = {}, index?: Index): Promise<LogFile> {
    const piped =
      path === STANDARD_INPUT ? (index?.piped ?? (await copyStandardInput())) : undefined;
    const original = piped ? openPart(piped) : SourceFile.open(path);
    const [files, damage] = [[original], new DamageList()];
    try {
      if (index && index.version !== original.version) throw new Error(CHANGED);
      const keep = (file: SourceFile): void => void files.push(file);
      const contents = await contentsOf(path, original, damage, keep, index);
      return new LogFile(original, piped, files, contents, damage, settings);
    } catch (error) {
      for (const file of files) file.close();
      throw error;
    }
  }

  private constructor(
    private readonly original: SourceFile,
    private readonly piped: FilePart | undefined,
    private readonly files: SourceFile[],
    private readonly contents: Contents,
    private readonly found: DamageList,
    private readonly settings: ReadingSettings,
  ) {
    const { format, records } = contents;
    this.format = format;
    this.runCount = records.count;
    this.readRun =
      found.tolerate(0, 'The header cannot be read', () => format.reader(this.header())) ??
      format.reader({});
  }

  get index(): Index {
    return { version: this.original.version, piped: this.piped, ...layoutOf(this.contents) };
  }

  /** What the reader finds at `position`. Throws, after noting the damage, if it finds no run. */
  draft(position: number): RunDraft {
    this.checkExists(position);
    try {
      const record = this.record(position);
      return Object.assign(this.readRun(record), provenanceOf(record));
    } catch (cause) {
      throw new Error(this.noteUnreadable(position, cause), { cause });
    }
  }

  run(position: number, changes?: Partial<RunDraft>): Run {
    return runFrom({ ...this.draft(position), ...changes }, position, this.settings.tools ?? {});
  }

  /** The run as the file has it, with the user's choice of its messages if that applies. */
  record(position: number): Json {
    this.checkExists(position);
    const record = this.contents.records.read(position);
    const { messagesKey } = this.settings;
    return messagesKey ? (this.format.withChosenList?.(record, messagesKey) ?? record) : record;
  }

  header(): JsonObject {
    return this.contents.records.header();
  }

  /** What has been found unreadable so far, in file order. */
  damage(): Damage[] {
    return this.found.placedIn(this.contents.text);
  }

  /** What was not understood outside the runs. */
  notUnderstood(): NotUnderstood[] {
    return (this.contents.traces?.notUnderstood ?? []).map((what) => ({ what, count: 1 }));
  }

  /**
   * The range of each site in the file, or undefined if it has none. It is fastest if each run's
   * sites are adjacent.
   */
  locate(sites: readonly (SourceSite & { run: number })[]): (SourceRange | undefined)[] {
    const { records, text: file } = this.contents;
    let current: { position: number; text: string; map: RecordMap; run: Run } | undefined;
    const offsets = sites.map((site) => {
      const range = file === this.original ? records.rangeOf(site.run) : undefined;
      if (!range) return [];
      if (current?.position !== site.run) {
        const text = decode(readBytes(file, range));
        current = {
          position: site.run,
          text,
          map: new RecordMap(text, this.format),
          run: this.run(site.run),
        };
      }
      const { text, map, run } = current;
      const { start, end } = map.spanOf(site, run.messages);
      return [start, end].map((offset) => range.start + Buffer.byteLength(text.slice(0, offset)));
    });
    const positions = file.positions(offsets.flat()).reverse();
    return offsets.map((ends) => {
      const [start, end] = ends.map(() => positions.pop());
      return start && end && { start, end };
    });
  }

  /** Throws if the file was rewritten since it was indexed, which makes its ranges stale. */
  checkUnchanged(): void {
    if (this.isRewritten()) throw new Error(CHANGED);
  }

  isRewritten(): boolean {
    return this.original.isRewritten;
  }

  close(): void {
    for (const file of this.files.splice(0)) file.close();
  }

  /**
   * Records the damage and returns its message. If the file ends inside the run, that is reported
   * once, not twice.
   */
  private noteUnreadable(position: number, cause: unknown): string {
    const range = this.contents.records.rangeOf(position);
    const fault = this.contents.outline?.fault;
    if (
      fault?.kind === 'truncated' &&
      range &&
      range.end >= fault.offset &&
      cause instanceof SyntaxError
    ) {
      const message = `Run ${position} cannot be read: the file ends in the middle of it. The file may be cut off, or still being written.`;
      this.found.reword(fault.offset, JSON_FAULTS.truncated, message);
      return message;
    }
    const message = `Run ${position} cannot be read: ${describeReadError(cause)}.`;
    this.found.note(range?.start ?? 0, message);
    return message;
  }

  private checkExists(position: number): void {
    if (position < this.runCount) return;
    const known = this.runCount === 0 ? 'has no runs' : `has runs 0 to ${this.runCount - 1}`;
    throw new Error(`There is no run ${position}: the log ${known}.`);
  }
}
