import type { Fix } from '../scanners/review/schema';
import { CAUSE_ADVICE, CAUSE_NAMES, type CauseId, type Fault } from '../transcript/causes';
import { groupBy } from '../transcript/group-by';
import { termsOf } from '../transcript/words';
import type { Diagnosis } from './explanation';

export interface Cause<Member> {
  cause: string;
  fault: Fault;
  members: Member[];
  /** General advice for the cause, if the agent is at fault. */
  advice: string | undefined;
  /** The run whose suggested fix is most like the others', or the first if none has a fix. */
  typical: Member;
}

/** Scores each fix by how many of the group's fixes use its words, on average. */
function mostTypical<Member extends Diagnosis>(members: [Member, ...Member[]]): Member {
  const wordings = members.map((member) => ({
    member,
    terms: [...new Set(termsOf(member.fix?.change ?? ''))],
  }));
  const uses = groupBy(
    wordings.flatMap(({ terms }) => terms),
    (term) => term,
  );
  let best = { member: members[0], score: 0 };
  for (const { member, terms } of wordings) {
    const total = terms.reduce((sum, term) => sum + (uses.get(term)?.length ?? 0), 0);
    const score = total / Math.max(1, terms.length);
    if (score > best.score) best = { member, score };
  }
  return best.member;
}

function adviceFor(cause: string): string | undefined {
  const ids = Object.keys(CAUSE_NAMES) as CauseId[];
  const id = ids.find((each) => CAUSE_NAMES[each] === cause);
  return id && CAUSE_ADVICE[id];
}

/** Groups explained runs by cause, the commonest first. */
export function rankCauses<Member extends Diagnosis>(members: readonly Member[]): Cause<Member>[] {
  const groups = [...groupBy(members, ({ cause, fault }) => `${fault} ${cause}`).values()];
  return groups
    .map((group) => {
      const [{ cause, fault }] = group;
      const advice = fault === 'agent' ? adviceFor(cause) : undefined;
      return { cause, fault, advice, members: group, typical: mostTypical(group) };
    })
    .sort((a, b) => b.members.length - a.members.length);
}

export function describeFix({ target, change }: Fix): string {
  return `Change the ${target}: ${change}`;
}
