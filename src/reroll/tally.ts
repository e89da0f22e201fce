import { groupBy } from '../transcript/group-by';
import { mistakeKey } from './mistake';
import { ARMS, type Arm, type Flaw, type Rollout } from './rollout';

/** The counts behind a rate. Unknown outcomes are in neither its numerator nor its denominator. */
export interface Rate {
  yes: number;
  no: number;
  unknown: number;
}

export type Scored = Omit<Rollout, 'messages'>;

/** The rollouts of one wording of one arm. */
export interface Tally<Member> {
  arm: Arm;
  reply: string | undefined;
  /** Whether the arm has since been played with another wording. */
  isSuperseded: boolean;
  /** Why `fixed` would mislead here, if it would. */
  flaws: Flaw[];
  fixed: Rate;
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

/**
 * The flaws that affect `fixed`. A golden run's accidental pass matters only if its edits are taken
 * as the right ones.
 */
export function flawsOfFixed({ flaws = [], mistake }: Scored): Flaw[] {
  const restsOnGolden = mistake?.kind === 'edit' && mistake.source === 'golden';
  return flaws.filter((flaw) => flaw !== 'accident' || restsOnGolden);
}

export function latestOf<Member extends Scored>(rollouts: readonly Member[]): Member {
  return rollouts.reduce((a, b) => (b.createdAt > a.createdAt ? b : a));
}

/** Rollouts of one run can be compared only if this key is equal. */
export function comparisonKey({
  at,
  agent,
  user,
  environment,
  tools,
  brief,
  mistake,
}: Scored): string {
  return JSON.stringify([at, agent, user, environment, tools, brief, mistakeKey(mistake)]);
}

/** One tally for each wording of each arm, among rollouts with the same `comparisonKey`. */
export function talliesOf<Member extends Scored>(rollouts: readonly Member[]): Tally<Member>[] {
  const byArm = groupBy(rollouts, ({ arm }) => arm);
  return ARMS.flatMap((arm) => {
    const ofArm = byArm.get(arm);
    if (!ofArm) return [];
    return [...groupBy(ofArm, ({ reply }) => reply)].map(([reply, members]) => ({
      arm,
      reply,
      isSuperseded: reply !== latestOf(ofArm).reply,
      flaws: [...new Set(members.flatMap(flawsOfFixed))],
      members: members.toSorted((a, b) => a.sample - b.sample),
      fixed: rateOf(members.map((member) => member.fixed)),
      recovered: rateOf(members.map((member) => member.recovered)),
    }));
  });
}
