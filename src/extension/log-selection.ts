import { existsSync } from 'node:fs';
import { logsIn } from '../api';
import { pathAfter, type Move } from './renames/moved-paths';

/** What is remembered of a view's logs when the window closes. */
export interface SavedSelection {
  added: string[];
  folder?: string | undefined;
  /** Logs of the folder that the user has taken out of the view. */
  removed?: string[] | undefined;
}

/** The files that one view should show, whether or not they can be read at the moment. */
export class LogSelection {
  /** Set while the view shows every log in a folder, including those that appear later. */
  folder: string | undefined;
  private added: Set<string>;
  private removed: Set<string>;

  constructor(
    public own: string,
    { added, folder, removed }: SavedSelection,
  ) {
    this.folder = folder;
    this.added = new Set(added);
    this.removed = new Set(removed);
  }

  /** Whether the user chose this file itself, and not only its folder. */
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

  follow(move: Move): void {
    const renamed = (path: string): string => pathAfter(move, path);
    this.own = renamed(this.own);
    this.folder &&= renamed(this.folder);
    this.added = new Set([...this.added].map(renamed));
    this.removed = new Set([...this.removed].map(renamed));
  }

  copy(): LogSelection {
    return new LogSelection(this.own, this.toSaved() ?? { added: [] });
  }

  /** Undefined if the view shows its own log alone. */
  toSaved(): SavedSelection | undefined {
    if (this.added.size === 0 && this.folder === undefined) return undefined;
    return { added: [...this.added], folder: this.folder, removed: [...this.removed] };
  }
}
