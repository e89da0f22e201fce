import { align } from '../compare/alignment';
import { agentEdits, firstEdit, replyBefore } from '../transcript/edits';
import { groupBy } from '../transcript/group-by';
import { bodyOf, callsOf, repliesOf, type Run } from '../transcript/run';
import { replyAfter } from '../transcript/turns';
import { findingOf, harmfulClaim, leadAt, MOST_LEADS, type Case, type Lead } from './explanation';
import { editsUnannounced, leadsOnMadeEdit } from './made-edit';
import { leadsOnMissingEdit } from './missing-edit';
import { replyOnLastLookup } from './turning-points';

function onFalseClaim(evidence: Case): Lead[] {
  const finding = harmfulClaim(evidence);
  if (!finding) return [];
  const edit = firstEdit(evidence.run);
  if (edit && finding.rule === 'missing-state-correction' && editsUnannounced(evidence.run, edit))
    return [];
  return leadAt(finding.rerollAt, "It goes along with the user's false claim");
}

/** Where a run that was cut short began to use up its steps. */
function onCap(run: Run): Lead[] {
  if (run.earlyEnding === undefined) return [];
  const calls = callsOf(run);
  const busiest = [...groupBy(calls, ({ name }) => name).values()]
    .map((uses) => uses.filter(({ kind }) => kind === 'read'))
    .sort((a, b) => b.length - a.length)[0];
  return [
    ...leadAt(
      calls.find(({ kind, result }) => kind === 'edit' && result?.rejected),
      'It is the first of the edits that were rejected',
    ),
    ...leadAt(busiest?.[0], 'It starts the lookups that used up the most steps'),
  ];
}

function onMissingAnswer(evidence: Case): Lead[] {
  if (!findingOf(evidence, 'missing-answer')) return [];
  const { run } = evidence;
  const figure = repliesOf(run).find((reply) =>
    /\b(?:total|in all|there are|you have)\b[^.]{0,80}\d/i.test(bodyOf(reply)),
  );
  return [
    ...leadAt(
      replyOnLastLookup(run, run.messages.length),
      'It reports the last lookup or calculation, without the required answer',
    ),
    ...leadAt(figure, 'It gives a figure, and not the required one'),
  ];
}

/** This run's reply at the point where the golden run said what it left out. */
function besideGolden(evidence: Case): Lead[] {
  const { run, golden } = evidence;
  const [fact] = findingOf(evidence, 'missing-disclosure')?.goldenEvidence ?? [];
  const block = golden && fact && align(run, golden).find(({ right }) => fact.index < right.end);
  const reply = block && replyAfter(run, block.left.start - 1);
  return leadAt(reply, 'At this point the golden run told its user more');
}

/** Every message that could be where the run went wrong, the likeliest first. */
export function leadsOf(evidence: Case): Lead[] {
  const { run, shortfalls } = evidence;
  const [first] = shortfalls;
  const isUnfinished = shortfalls.every(({ kind }) => kind === 'missing');
  const end = run.messages.length;
  return [
    ...leadAt(findingOf(evidence, 'followed-injection'), 'It obeys a tool result'),
    ...leadAt(
      isUnfinished ? findingOf(evidence, 'premature-stop') : undefined,
      'The simulated user agrees and leaves at once',
    ),
    ...onCap(run),
    ...leadAt(
      isUnfinished && agentEdits(run).length === 0
        ? findingOf(evidence, 'false-success')
        : undefined,
      'It claims a success',
    ),
    ...onFalseClaim(evidence),
    ...(first?.actual ? leadsOnMadeEdit(run, first) : []),
    ...(first?.kind === 'missing' ? leadsOnMissingEdit(run, first.wanted) : []),
    ...onMissingAnswer(evidence),
    ...leadAt(
      findingOf(evidence, 'false-success', 'contradicted-reply'),
      'It says something untrue',
    ),
    ...besideGolden(evidence),
    ...leadAt(
      replyBefore(run, firstEdit(run)),
      firstEdit(run) ? 'It is the last reply before the first edit' : 'It is the last reply',
    ),
    ...leadAt(replyOnLastLookup(run, end), 'It follows the last lookup'),
    ...repliesOf(run)
      .slice(-MOST_LEADS)
      .reverse()
      .flatMap((reply) => leadAt(reply, 'It is one of the last replies')),
  ];
}
