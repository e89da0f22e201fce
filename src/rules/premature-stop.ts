import { agreedAndLeft } from '../compare/endings';
import { firstEdit } from '../transcript/edits';
import type { Rule } from './rule';

export const prematureStop: Rule = {
  name: 'premature-stop',
  title: 'The simulated user left too soon',
  description:
    'The simulated user agreed and ended the run in one message, so the agent could not act.',
  severity: 'warning',
  check(context) {
    const ending = agreedAndLeft(context);
    if (!ending) return [];
    return [
      {
        ...ending.assent,
        message:
          'The simulated user agreed and ended the run in the same message, so the agent never had the chance to act.',
        evidence: [{ ...ending.offer, note: "The agent's question" }],
        firstEdit: firstEdit(context.run) === undefined,
      },
    ];
  },
};
