import { align } from '../compare/alignment';
import { titleOfRule } from '../rules/registry';
import { bySeverity, type Finding } from '../rules/rule';
import type { Lead } from '../scanners/review/schema';
import { agentEdits, editsOf, firstEdit, replyBefore } from '../transcript/edits';
import { repliesOf, type Run } from '../transcript/run';
import { replyAfter, userTurnBefore } from '../transcript/turns';
import { leadsOnEdit, replyOnLastLookup } from './edit-leads';
import { bestLeads, leadAt, type Explanation } from './explanation';
import {
  earlyExit,
  findingOf,
  harmfulBelief,
  isAgentMistake,
  isAtReply,
  isFalseBelief,
  type Failure,
} from './failure';

/**
 * A false belief's finding points at the user's words, but the mistake is the agent's, so the
 * agent's messages come first.
 */
function leadsOnBelief(run: Run, belief: Finding): Lead[] {
  const { evidence, rerollAt = -1 } = belief;
  const knownAt = Math.max(belief.index, evidence[0]?.index ?? 0);
  const echo = evidence.find((place) => isAtReply(run, place));
  const silence = rerollAt > knownAt ? run.messages[rerollAt] : undefined;
  const action = evidence.find(({ call }) => call !== undefined);
  const byAgent = [
    ...leadAt(echo, "It repeats the user's false claim"),
    ...leadAt(silence, 'The agent has seen the true fact, and does not correct the user'),
    ...leadAt(action, "It acts while the user's false claim stands"),
  ].sort((a, b) => a.index - b.index);
  return [...byAgent, ...leadAt(belief, 'The user makes the false claim')];
}

function leadsOnFinding(run: Run, finding: Finding | undefined): Lead[] {
  if (!finding) return [];
  if (isFalseBelief(finding)) return leadsOnBelief(run, finding);
  return leadAt(finding, titleOfRule(finding.rule));
}

/** This run's reply at the point where the golden run said what this one left out. */
function leadBesideGolden(failure: Failure): Lead[] {
  const { run, golden } = failure;
  const [fact] = findingOf(failure, 'missing-disclosure')?.goldenEvidence ?? [];
  const block = golden && fact && align(run, golden).find(({ right }) => fact.index < right.end);
  const reply = block && replyAfter(run, block.left.start - 1);
  return leadAt(reply, 'At this point the passing run told its user more');
}

/** The causes of a wrong or missing edit are listed before the edit itself, as in `diagnose`. */
function suspectsOf(failure: Failure, mistakes: readonly Finding[]): Lead[] {
  const { run } = failure;
  const wasStopped = run.outcome === 'failed' && run.earlyEnding !== undefined;
  const leading = [
    findingOf(failure, 'followed-injection'),
    wasStopped ? findingOf(failure, 'failing-loop') : undefined,
    earlyExit(failure),
    harmfulBelief(failure),
    agentEdits(run).length === 0 ? findingOf(failure, 'false-success') : undefined,
  ];
  return [
    ...leading.flatMap((finding) => leadsOnFinding(run, finding)),
    ...leadAt(
      wasStopped ? editsOf(run).find(({ result }) => result?.rejected) : undefined,
      'It is the first edit that was rejected before the run was stopped',
    ),
    ...leadsOnEdit(failure),
    ...leadAt(
      findingOf(failure, 'missing-answer') && replyOnLastLookup(run, run.messages.length),
      'It reports the last lookup or calculation, without the required answer',
    ),
    ...mistakes.flatMap((finding) => leadsOnFinding(run, finding)),
    ...leadBesideGolden(failure),
  ];
}

/**
 * Missing work has no message to point at, so the replies from which it could still be done are
 * listed, latest first.
 */
function lateReplies(failure: Failure): Lead[] {
  const isUnfinished =
    failure.editMistakes[0]?.kind === 'missing' || findingOf(failure, 'missing-answer');
  if (!isUnfinished) return [];
  const { run } = failure;
  return repliesOf(run)
    .filter(({ index }) => userTurnBefore(run, index))
    .map(({ index }) => ({ index, reason: 'The missing work could still be done from here' }))
    .reverse();
}

/** Where the run went wrong, and the replies from which it is worth continuing it. */
export function leadsOf(failure: Failure): Pick<Explanation, 'suspects' | 'injectAt'> {
  const { run, findings } = failure;
  const mistakes = findings.filter(isAgentMistake).sort(bySeverity);
  const suspects = suspectsOf(failure, mistakes);
  const errors = findings
    .filter(({ severity }) => severity === 'error')
    .flatMap((finding) => leadsOnFinding(run, finding));
  const edit = firstEdit(run);
  const rerollPlaces = [
    ...suspects,
    ...mistakes.flatMap(({ rerollAt = -1, message }) => leadAt(run.messages[rerollAt], message)),
    ...leadAt(replyBefore(run, edit), `It is the last reply${edit ? ' before any edit' : ''}`),
    ...lateReplies(failure),
  ];
  return {
    suspects: bestLeads(suspects.length > 0 ? suspects : errors),
    injectAt: bestLeads(rerollPlaces.filter((lead) => isAtReply(run, lead))),
  };
}
