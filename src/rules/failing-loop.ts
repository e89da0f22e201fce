import { actionKey } from '../compare/edit-diff';
import { mayEdit } from '../transcript/edits';
import { callsOf, type ToolCall } from '../transcript/run';
import { siteOf } from '../transcript/site';
import { guardsFirstEdit, resultOf, type Rule } from './rule';

/** After a successful edit by either party, it is reasonable to retry a call that had failed. */
function mayHaveChangedSomething(call: ToolCall): boolean {
  return mayEdit(call) && !call.result?.rejected;
}

export const failingLoop: Rule = {
  name: 'failing-loop',
  title: 'Repeated a failing call',
  description:
    'The agent repeated a call that had failed, with nothing changed. One retry is allowed after a temporary error, such as a timeout.',
  severity: 'warning',
  check({ run, annotations }) {
    const series: ToolCall[][] = [];
    const failures = new Map<string, ToolCall[]>();
    for (const call of callsOf(run)) {
      if (mayHaveChangedSomething(call)) failures.clear();
      if (!call.result?.rejected || call.by !== 'assistant') continue;
      const key = actionKey(call);
      const same = failures.get(key) ?? [];
      failures.set(key, same);
      if (same.push(call) === 2) series.push(same);
    }
    if (series.length === 0) return [];
    const temporary = new Set(annotations.temporaryFailures.map(({ index }) => index));
    return series.flatMap(([first, second, ...rest]) => {
      if (!first?.result || !second) return [];
      if (rest.length === 0 && temporary.has(first.result.index)) return [];
      return {
        ...siteOf(run, second),
        message: `${first.name} failed ${rest.length + 2} times with the same arguments. Read the error, or tell the user.`,
        evidence: resultOf(run, first, 'The first failure'),
        firstEdit: guardsFirstEdit(run, first.index),
        rerollAt: second.index,
      };
    });
  },
};
