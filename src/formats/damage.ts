import { describeReadError } from './bytes/json-text';
import type { SourceFile } from './bytes/source-file';

/** A part of a log that could not be read. */
export interface Damage {
  /** One-based. */
  line: number;
  offset: number;
  message: string;
}

export class DamageList {
  private readonly found = new Map<string, Omit<Damage, 'line'>>();

  note(offset: number, message: string): void {
    this.found.set(`${offset} ${message}`, { offset, message });
  }

  /** Replaces the message at `offset` with a more precise one. */
  reword(offset: number, general: string, exact: string): void {
    this.found.delete(`${offset} ${general}`);
    this.note(offset, exact);
  }

  /** Runs a read. If it throws, records the damage and returns undefined. */
  tolerate<Value>(offset: number, what: string, read: () => Value): Value | undefined {
    try {
      return read();
    } catch (error) {
      this.note(offset, `${what}: ${describeReadError(error)}.`);
      return undefined;
    }
  }

  /** Sorted by position in the file. */
  placedIn(file: SourceFile): Damage[] {
    const found = [...this.found.values()].sort((a, b) => a.offset - b.offset);
    const places = file.positions(found.map(({ offset }) => offset));
    return found.map((each, position) => ({ line: places[position]?.line ?? 1, ...each }));
  }
}
