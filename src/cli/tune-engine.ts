import { setFlagsFromString } from 'node:v8';

/**
 * Suits V8 to a command that runs for seconds, through many small functions. These settings hold
 * for the whole process, so the extension, which shares its process, does without them.
 */
export function tuneEngine(): void {
  // Inlining makes each thread spend more time on compiling than the faster code saves.
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=0');
  // A run's objects live just long enough that V8 would take them to be permanent.
  setFlagsFromString('--no-allocation-site-pretenuring');
}
