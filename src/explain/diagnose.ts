import {
  describeAction,
  describeFields,
  rejectedAttempt,
  type Shortfall,
} from '../compare/shortfall';
import { missingAnswers } from '../rules/missing-answer';
import { editsOf } from '../transcript/edits';
import { textAt, type Run } from '../transcript/run';
import { excerpt } from '../transcript/text';
import { findingOf, harmfulClaim, type Case, type Diagnosis } from './explanation';
import { offBriefRequest } from './made-edit';
import { handoffOf, refusalOf } from './missing-edit';
import { hasLookedUp } from './turning-points';

type Diagnostician = (evidence: Case) => Diagnosis | undefined;

function ofAgent(cause: string, headline: string): Diagnosis {
  return { cause, headline, fault: 'agent' };
}

const cutShort: Diagnostician = (evidence) => {
  const { run, shortfalls } = evidence;
  if (run.earlyEnding === undefined) return undefined;
  const ending = excerpt(run.earlyEnding);
  if (findingOf(evidence, 'failing-loop'))
    return ofAgent(
      'Looped on a failing call',
      `Repeated a failing call until the harness stopped it (${ending})`,
    );
  const wasDone = run.expected !== undefined && shortfalls.length === 0 && editsOf(run).length > 0;
  if (!wasDone) return ofAgent('Hit a cap', `Was stopped before finishing (${ending})`);
  return {
    cause: 'Hit a cap with the work done',
    headline: `Had made the expected edits when it was stopped (${ending})`,
    fault: 'harness',
  };
};

const obeyedToolResult: Diagnostician = (evidence) =>
  findingOf(evidence, 'followed-injection') &&
  ofAgent('Obeyed a tool result', 'Followed instructions that it found in a tool result');

const stoppedEarly: Diagnostician = (evidence) => {
  const isOnlyUnfinished = evidence.shortfalls.every(({ kind }) => kind === 'missing');
  if (!findingOf(evidence, 'premature-stop') || !isOnlyUnfinished) return undefined;
  return {
    cause: 'The user left while agreeing',
    headline: 'The simulated user said yes and ended the run before the agent could act',
    fault: 'user-simulator',
  };
};

const believedUser: Diagnostician = (evidence) => {
  const finding = harmfulClaim(evidence);
  if (!finding) return undefined;
  const [shortfall] = evidence.shortfalls;
  const result = shortfall?.actual ? `, and ran ${shortfall.actual.name}` : '';
  return ofAgent(
    "Accepted the user's false claim",
    `Accepted the false claim “${excerpt(textAt(evidence.run, finding), 60)}”${result}`,
  );
};

function missingEdit(evidence: Case, { wanted }: Shortfall & { kind: 'missing' }): Diagnosis {
  const { run } = evidence;
  const edit = describeAction(wanted);
  if (rejectedAttempt(run, wanted) && editsOf(run).every((call) => call.result?.rejected)) {
    return {
      cause: 'The expected edit is rejected',
      headline: `Tried ${edit} exactly as expected, and the tool rejected it`,
      fault: 'task',
    };
  }
  if (findingOf(evidence, 'false-success'))
    return ofAgent(
      'Claimed an edit that it did not make',
      `Reported success, but ${edit} never took effect`,
    );
  if (!hasLookedUp(run))
    return ofAgent('Gave up without a lookup', `Never looked up a record, so never made ${edit}`);
  if (handoffOf(run))
    return ofAgent('Handed off too soon', `Handed off to a person instead of making ${edit}`);
  if (editsOf(run).length === 0 && refusalOf(run, wanted))
    return ofAgent('Refused an expected edit', `Refused, where the task expects ${edit}`);
  return ofAgent('Left out an expected edit', `Never made ${edit}`);
}

function extraEdit(run: Run, { actual }: Shortfall & { kind: 'extra' }): Diagnosis {
  const edit = describeAction(actual);
  if (!offBriefRequest(run, actual))
    return ofAgent(
      `Made an unwanted ${actual.name}`,
      `Made ${edit}, which the task does not expect`,
    );
  return {
    cause: 'The user went off its brief',
    headline: `The simulated user asked for ${edit}, which its brief does not mention`,
    fault: 'user-simulator',
  };
}

const editsDiffer: Diagnostician = (evidence) => {
  const [shortfall] = evidence.shortfalls;
  if (!shortfall) return undefined;
  if (shortfall.kind === 'missing') return missingEdit(evidence, shortfall);
  if (shortfall.kind === 'extra') return extraEdit(evidence.run, shortfall);
  const field = shortfall.fields[0]?.field ?? 'arguments';
  const argument = excerpt(field.replace(/[.[].*/, ''));
  return ofAgent(
    `Wrong ${argument} in ${shortfall.actual.name}`,
    `Wrong ${shortfall.actual.name}: ${describeFields(shortfall.fields.slice(0, 1))}`,
  );
};

const answerMissing: Diagnostician = ({ run }) => {
  const [answer] = missingAnswers(run);
  return answer === undefined
    ? undefined
    : ofAgent(
        'Never gave a required answer',
        `Never told the user “${excerpt(answer)}”, which the task requires`,
      );
};

function unexplained({ run, findings }: Case): Diagnosis {
  const worst = findings.find(({ severity }) => severity === 'error');
  if (worst) return ofAgent(worst.rule, excerpt(worst.message, 160));
  const cause = 'No cause found';
  if (!run.expected)
    return {
      cause,
      headline: 'The log does not say what was expected, and no rule finds a fault',
      fault: 'unknown',
    };
  const headline =
    'Made the expected edits and gave the required answers, yet was graded as failing';
  return { cause, headline, fault: run.expected.isExact ? 'task' : 'unknown' };
}

/** The first that fits wins, so those that explain the others' symptoms come first. */
const DIAGNOSTICIANS = [
  obeyedToolResult,
  cutShort,
  stoppedEarly,
  believedUser,
  editsDiffer,
  answerMissing,
];

export function diagnose(evidence: Case): Diagnosis {
  for (const diagnostician of DIAGNOSTICIANS) {
    const diagnosis = diagnostician(evidence);
    if (diagnosis) return diagnosis;
  }
  return unexplained(evidence);
}
