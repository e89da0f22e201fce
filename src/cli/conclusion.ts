import { ARMS, comparisonKey, describeEnding, describeVerdict } from '../api';
import type { Conclusion } from '../reroll/conclusion';
import type { Scored } from '../reroll/tally';
import { groupBy } from '../transcript/group-by';
import { excerpt } from '../transcript/text';
import { print } from './output';

export function printConclusion({ headline, mistake, notes, setting }: Conclusion): void {
  print(headline);
  if (mistake !== undefined) print(`  The mistake: ${excerpt(mistake, 600)}`);
  for (const line of [...notes, setting]) print(`  ${line}`);
}

/** Each arm's reply, and under it what each of its rollouts did. */
export function printRollouts(rollouts: readonly Scored[]): void {
  const inOrder = rollouts.toSorted(
    (a, b) => ARMS.indexOf(a.arm) - ARMS.indexOf(b.arm) || a.sample - b.sample,
  );
  const groups = groupBy(
    inOrder,
    (each) => `${each.arm} ${comparisonKey(each)} ${each.reply ?? ''}`,
  );
  for (const members of groups.values()) {
    const [{ arm, at, reply }] = members;
    const said = reply === undefined ? 'written by the agent' : `“${excerpt(reply, 300)}”`;
    print(`\n${arm}, message ${at}: ${said}`);
    for (const each of members) {
      const reason = each.score ? ` ${excerpt(each.score.reason, 300)}` : '';
      const ending = each.fixed === null || each.simulated ? ` ${describeEnding(each)}` : '';
      print(`  #${each.sample} ${describeVerdict(each)}.${reason}${ending}`);
    }
  }
}
