import { existsSync } from 'node:fs';
import { logsIn } from '../api';

/** What is remembered of a view's logs when the window closes. */
export interface SavedSelection {
  added: string[];
  folder?: string | undefined;
  /** Logs of the folder that the user has taken out of the view. */
  removed?: string[] | undefined;
}

/** Which files one view is meant to show, whether or not they can be read just now. */
export class LogSelection {
  /** Set while the view shows every log in a folder, including those that appear later. */
  folder: string | undefined;
  private readonly added: Set<string>;
  private readonly removed: Set<string>;

  constructor(
    private readonly own: string,
    { added, folder, removed }: SavedSelection,
  ) {
    this.folder = folder;
    this.added = new Set(added);
    this.removed = new Set(removed);
  }

  /** Whether the user chose this very file, and not only its folder. */
  isNamed(path: string): boolean {
    return path === this.own || this.added.has(path);
  }

  /** The view's own log, those that were added, and the files in the folder that may be logs. */
  paths(): string[] {
    const { folder } = this;
    const inFolder = folder !== undefined && existsSync(folder) ? logsIn(folder) : [];
    const kept = inFolder.filter((path) => !this.removed.has(path));
    return [...new Set([this.own, ...this.added, ...kept])];
  }

  add(log: string): void {
    this.added.add(log);
  }

  remove(log: string): void {
    this.added.delete(log);
    if (this.folder !== undefined) this.removed.add(log);
  }

  setFolder(folder: string | undefined): void {
    this.folder = folder;
    this.removed.clear();
  }

  /** Undefined if the view shows its own log alone. */
  toSaved(): SavedSelection | undefined {
    if (this.added.size === 0 && this.folder === undefined) return undefined;
    return { added: [...this.added], folder: this.folder, removed: [...this.removed] };
  }
}
