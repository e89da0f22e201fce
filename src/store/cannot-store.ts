import { messageOf } from '../transcript/text';

/** The folder beside a log cannot be written. */
export class CannotStore extends Error {
  constructor(cause: unknown) {
    const advice = 'Free some space, or copy the log to a folder that you can write to.';
    super(`Results cannot be stored beside the log (${messageOf(cause)}). ${advice}`, { cause });
  }
}
