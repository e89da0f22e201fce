import { addUsage, NO_USAGE, type Usage } from './chat-model';

/** Tracks the work in progress, and the usage that is reserved for each part of it. */
export class Reservations {
  private readonly held = new Map<Promise<unknown>, Usage>();

  get isEmpty(): boolean {
    return this.held.size === 0;
  }

  get total(): Usage {
    return [...this.held.values()].reduce(addUsage, NO_USAGE);
  }

  hold<Result>(usage: Usage, work: Promise<Result>): Promise<Result> {
    const released: Promise<Result> = work.finally(() => this.held.delete(released));
    this.held.set(released, usage);
    return released;
  }

  async oneEnded(): Promise<void> {
    await Promise.race(this.held.keys()).catch(() => undefined);
  }
}
