import { groupBy } from '../transcript/group-by';
import { ARMS, type Arm, type Rollout } from './rollout';

/** A rate with everything behind it. Unknown outcomes are in neither its numerator nor its denominator. */
export interface Rate {
  yes: number;
  no: number;
  unknown: number;
}

export type Scored = Pick<
  Rollout,
  'arm' | 'reply' | 'tools' | 'target' | 'editMatches' | 'recovered'
>;

export interface Tally<Member> {
  arm: Arm;
  reply: string | undefined;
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
  if (yes + no === 0) return `${unknown} unknown`;
  return `${yes} of ${yes + no}${unknown > 0 ? `, ${unknown} unknown` : ''}`;
}

/** One tally for each wording of each arm. */
export function talliesOf<Member extends Scored>(rollouts: readonly Member[]): Tally<Member>[] {
  const wantsNoEdit = ({ target }: Scored): boolean => target?.edits.length === 0;
  const groups = groupBy(rollouts, (each) =>
    JSON.stringify([each.arm, each.reply, each.tools, wantsNoEdit(each)]),
  );
  return [...groups.values()]
    .map((members) => ({
      arm: members[0].arm,
      reply: members[0].reply,
      wantsNoEdit: wantsNoEdit(members[0]),
      members,
      rightEdit: rateOf(members.map((member) => member.editMatches)),
      recovered: rateOf(members.map((member) => member.recovered)),
    }))
    .sort((a, b) => ARMS.indexOf(a.arm) - ARMS.indexOf(b.arm));
}
