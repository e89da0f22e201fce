import { passHatK } from '../../stats/pass-hat-k';
import type { Outcome } from '../../transcript/run';

/** pass^k of some tasks' runs. A run that crashed or has no grade is left out. */
export function passRates(
  tasks: readonly (readonly { outcome: Outcome }[])[],
): Record<string, number> {
  const tallies = tasks.map((runs) => {
    const count = (wanted: Outcome): number =>
      runs.filter(({ outcome }) => outcome === wanted).length;
    return { trials: count('passed') + count('failed'), passed: count('passed') };
  });
  return passHatK(tallies.filter(({ trials }) => trials > 0));
}
