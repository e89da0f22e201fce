import { actionKey } from '../compare/edit-diff';
import { tookEffect } from '../transcript/edits';
import { callsOf, type ToolCall } from '../transcript/run';
import { siteOf } from '../transcript/site';
import { guardsFirstEdit, resultOf, type Rule } from './rule';

export const failingLoop: Rule = {
  name: 'failing-loop',
  title: 'Repeated a failing call',
  description: 'A call that had failed was made again, with nothing changed.',
  check({ run }) {
    const series: ToolCall[][] = [];
    const failures = new Map<string, ToolCall[]>();
    for (const call of callsOf(run)) {
      // After an edit, the same call may well succeed.
      if (tookEffect(call)) failures.clear();
      if (!call.result?.rejected) continue;
      const key = actionKey(call);
      const same = failures.get(key) ?? [];
      failures.set(key, same);
      if (same.push(call) === 2) series.push(same);
    }
    return series.flatMap(([first, second, ...rest]) => {
      if (!first || !second) return [];
      return {
        ...siteOf(run, second),
        severity: 'warning',
        message: `${first.name} failed ${rest.length + 2} times with the same arguments. Read the error, or tell the user.`,
        evidence: resultOf(run, first, 'The first failure'),
        firstEdit: guardsFirstEdit(run, first.index),
        rerollAt: second.index,
      };
    });
  },
};
