import { ARMS, type Arm, type Rollout } from './rollout';

/** A rate with everything behind it. Unknown outcomes are in neither its numerator nor its denominator. */
export interface Rate {
  yes: number;
  no: number;
  unknown: number;
}

export type Scored = Pick<Rollout, 'arm' | 'target' | 'editMatches' | 'recovered'>;

export interface Tally<Member> {
  arm: Arm;
  /** Giving up also meets a target of no edit, so those rollouts are counted apart. */
  wantsNoEdit: boolean;
  rightEdit: Rate;
  recovered: Rate;
  members: Member[];
}

export function rateOf(outcomes: readonly (boolean | null)[]): Rate {
  const count = (wanted: boolean | null): number =>
    outcomes.filter((each) => each === wanted).length;
  return { yes: count(true), no: count(false), unknown: count(null) };
}

export function describeRate({ yes, no, unknown }: Rate): string {
  if (yes + no === 0) return `unknown (${unknown})`;
  return `${yes} of ${yes + no}${unknown > 0 ? `, ${unknown} unknown` : ''}`;
}

export function talliesOf<Member extends Scored>(rollouts: readonly Member[]): Tally<Member>[] {
  const groups = ARMS.flatMap((arm) => [false, true].map((wantsNoEdit) => ({ arm, wantsNoEdit })));
  return groups.flatMap((group) => {
    const members = rollouts.filter(
      ({ arm, target }) => arm === group.arm && (target?.edits.length === 0) === group.wantsNoEdit,
    );
    if (members.length === 0) return [];
    return {
      ...group,
      members,
      rightEdit: rateOf(members.map((member) => member.editMatches)),
      recovered: rateOf(members.map((member) => member.recovered)),
    };
  });
}
