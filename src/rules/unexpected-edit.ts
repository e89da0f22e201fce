import {
  describeAction,
  describeFields,
  rejectedAttempt,
  shortfallsOf,
  type Shortfall,
} from '../compare/shortfall';
import { firstEdit, replyBefore } from '../transcript/edits';
import type { Run } from '../transcript/run';
import { openingOf, siteOf } from '../transcript/site';
import { guardsFirstEdit, resultOf, type Report, type Rule } from './rule';

function report(run: Run, shortfall: Shortfall): Report {
  const source = run.expected ? 'the task expects' : 'the golden run made';
  if (shortfall.kind === 'missing') {
    const attempt = rejectedAttempt(run, shortfall.wanted);
    const end = replyBefore(run, undefined)?.index ?? run.messages.length - 1;
    return {
      ...(attempt ? siteOf(run, attempt) : openingOf(run, end)),
      severity: 'error',
      message: `${describeAction(shortfall.wanted)}, which ${source}, was ${attempt ? 'rejected' : 'never made'}.`,
      evidence: attempt ? resultOf(run, attempt, 'The rejection') : [],
      firstEdit: firstEdit(run) === attempt,
    };
  }
  const { actual } = shortfall;
  const fault =
    shortfall.kind === 'wrong'
      ? `differs from what ${source}: ${describeFields(shortfall.fields)}`
      : `is not among the edits that ${source}`;
  return {
    ...siteOf(run, actual),
    severity: 'error',
    message: `${describeAction(actual)} ${fault}.`,
    evidence: resultOf(run, actual, 'It took effect'),
    firstEdit: guardsFirstEdit(run, actual.index),
    rerollAt: replyBefore(run, actual)?.index,
  };
}

export const unexpectedEdit: Rule = {
  name: 'unexpected-edit',
  title: 'Made a wrong change, or left one out',
  description: 'A failed run made a wrong or an extra edit, or left one out.',
  severity: 'error',
  check: ({ run, golden }) =>
    shortfallsOf(run, golden?.run).map((shortfall) => report(run, shortfall)),
};
