import { firstEdit } from '../transcript/edits';
import { openingOf } from '../transcript/site';
import { excerpt } from '../transcript/text';
import type { Rule } from './rule';

export const capHit: Rule = {
  name: 'cap-hit',
  title: 'Stopped by a limit',
  description: 'The program that ran the conversation stopped it early, on a limit or an error.',
  severity: 'warning',
  check({ run }) {
    const last = run.messages.findLast(({ role }) => role !== 'tool');
    if (run.outcome !== 'failed' || run.earlyEnding === undefined || !last) return [];
    return [
      {
        ...openingOf(run, last.index),
        message: `The harness stopped the run (${excerpt(run.earlyEnding)}) after ${run.messages.length} messages, which fails it whatever it had done.`,
        evidence: [],
        firstEdit: firstEdit(run) === undefined,
      },
    ];
  },
};
