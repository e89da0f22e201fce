import { counted } from '../transcript/text';
import type { Arm } from './rollout';
import type { Rate } from './tally';

export const ARM_SUBJECTS: Record<Arm, string> = {
  golden: 'telling',
  custom: 'your reply',
  verbosity: 'a longer reply',
  think: 'sharing its reasoning',
  unchanged: 'the control',
  fresh: "the agent's own reply",
};

const NOT_REPRODUCED = 'The failure did not reproduce.';

export interface ArmRate extends Rate {
  arm: Arm;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function outOf({ yes, no, unknown }: Rate): string {
  if (yes + no === 0) return `an unknown number of ${unknown}`;
  return `${yes} of ${yes + no}${unknown > 0 ? ` (${unknown} more unknown)` : ''}`;
}

/** Whether the control has at least one known outcome, and never repeated the mistake. */
export function failsToReproduce(control: Rate | undefined): boolean {
  return control?.no === 0 && control.yes > 0;
}

/** How often each arm was fixed, as in "Telling fixed 7 of 8; unchanged, 1 of 8." */
export function headlineOf(rates: readonly ArmRate[]): string {
  if (rates.length === 0) return 'No rollout counts.';
  if (rates.every(({ yes, no }) => yes + no === 0)) {
    const total = rates.reduce((sum, { unknown }) => sum + unknown, 0);
    return `No verdict: ${counted(total, 'rollout')} did not show whether the mistake is fixed.`;
  }
  const control = rates.find(({ arm }) => arm === 'unchanged');
  const fresh = rates.find(({ arm }) => arm === 'fresh');
  const clauses = rates
    .filter((rate) => rate !== control && rate !== fresh)
    .map((rate) => `${ARM_SUBJECTS[rate.arm]} fixed ${outOf(rate)}`);
  if (control) {
    const lead = clauses.length > 0 ? 'unchanged,' : 'unchanged, the mistake was fixed in';
    clauses.push(`${lead} ${outOf(control)}`);
  }
  return [
    failsToReproduce(control) && !fresh?.no && NOT_REPRODUCED,
    clauses.length > 0 && `${capitalised(clauses.join('; '))}.`,
    fresh && `Writing the reply itself, the agent fixed ${outOf(fresh)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}
