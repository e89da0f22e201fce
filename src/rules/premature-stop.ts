import { agreedAndLeft } from '../compare/endings';
import { firstEdit } from '../transcript/edits';
import { placeOf } from '../transcript/span';
import type { Rule } from './rule';

export const prematureStop: Rule = {
  name: 'premature-stop',
  title: 'The simulated user left too soon',
  description:
    'The simulated user agreed and ended the run in one message, so the agent could not act.',
  check({ run }) {
    const ending = agreedAndLeft(run);
    if (!ending) return [];
    return [
      {
        ...placeOf(ending.assent),
        severity: 'warning',
        message:
          'The simulated user agreed and ended the run in the same message, so the agent never had the chance to act.',
        evidence: [{ ...placeOf(ending.offer), note: "The agent's question" }],
        firstEdit: firstEdit(run) === undefined,
      },
    ];
  },
};
