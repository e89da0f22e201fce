import { editMistakesOf, rejectedAttempt, type EditMistake } from '../compare/edit-mistakes';
import {
  describeAction,
  describeEditDifference,
  mistakeContext,
  type EditContext,
} from '../compare/edit-wording';
import { firstEdit, replyBefore } from '../transcript/edits';
import { groupBy } from '../transcript/group-by';
import type { Run } from '../transcript/run';
import { openingOf, siteOf } from '../transcript/site';
import { errorUnlessGuessed, guardsFirstEdit, resultOf, type Report, type Rule } from './rule';

function report(run: Run, mistake: EditMistake, context: EditContext): Report {
  if (mistake.kind === 'missing') {
    const attempt = rejectedAttempt(run, mistake.wanted);
    const end = replyBefore(run, undefined)?.index ?? run.messages.length - 1;
    return {
      ...(attempt ? siteOf(run, attempt) : openingOf(run, end)),
      severity: errorUnlessGuessed([mistake.wanted]),
      message: attempt
        ? `Called ${describeAction(attempt, context.runs)} with the right arguments, but the tool rejected it.`
        : describeEditDifference(mistake, context),
      evidence: attempt ? resultOf(run, attempt, 'The rejection') : [],
      firstEdit: firstEdit(run) === attempt,
    };
  }
  const { actual } = mistake;
  return {
    ...siteOf(run, actual),
    severity: errorUnlessGuessed([actual]),
    message: describeEditDifference(mistake, context),
    evidence: resultOf(run, actual, 'It took effect'),
    firstEdit: guardsFirstEdit(run, actual.index),
    rerollAt: replyBefore(run, actual)?.index,
  };
}

/** Several missing calls can have one description. They are shown as one finding, which says how many. */
function withCounts(reports: readonly Report[]): Report[] {
  const keyOf = ({ index, call, message }: Report): string =>
    JSON.stringify([index, call, message]);
  const alike = groupBy(reports, keyOf);
  return reports.map((each) => {
    const count = alike.get(keyOf(each))?.length ?? 1;
    return count > 1
      ? { ...each, message: `${each.message} ${count} such calls are missing.` }
      : each;
  });
}

export const unexpectedEdit: Rule = {
  name: 'unexpected-edit',
  title: 'Made a wrong change, or left one out',
  description: 'A failed run made a wrong or an extra edit, or left one out.',
  severity: 'error',
  severityNote: 'A warning where Untold had to guess that the tool changes something.',
  check: ({ run, golden }) =>
    withCounts(
      editMistakesOf(run, golden?.run).map((mistake) =>
        report(run, mistake, mistakeContext(run, golden?.run)),
      ),
    ),
};
