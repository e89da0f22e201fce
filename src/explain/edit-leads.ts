import type { FieldDifference } from '../compare/edit-diff';
import { rejectedAttempt, type EditMistake } from '../compare/edit-mistakes';
import { essenceOf } from '../compare/relevance';
import type { Finding } from '../rules/rule';
import type { Lead } from '../scanners/review/schema';
import { agentEdits, editsOf, lastBefore, replyBefore } from '../transcript/edits';
import { toldIn, wasSpoken } from '../transcript/mentions';
import { recordsOf, targetOf } from '../transcript/records';
import { isUserTurn, type Action, type Message, type Run, type ToolCall } from '../transcript/run';
import { sentencesOf } from '../transcript/sentences';
import type { Place } from '../transcript/span';
import { lastReplyBefore, replyAfter } from '../transcript/turns';
import { isValue, sharesRelated } from '../transcript/words';
import { leadAt } from './explanation';
import {
  handoffOf,
  hasLookedUp,
  isAgentMistake,
  isAtReply,
  isLookupResult,
  offBriefRequest,
  type Failure,
} from './failure';

type MadeEdit = Exclude<EditMistake, { kind: 'missing' }>;

/** The reply that followed the last lookup, calculation or error before `index`. */
export function replyOnLastLookup(run: Run, index: number): Message | undefined {
  const lastReply = lastReplyBefore(run, index);
  const isNews = (message: Message): boolean =>
    isLookupResult(message) || message.answers?.result?.rejected === true;
  const lookup = lastReply && lastBefore(run, lastReply.index, isNews);
  return lookup && replyAfter(run, lookup.index);
}

function fieldsOf(mistake: MadeEdit): FieldDifference[] {
  return mistake.kind === 'wrong' ? mistake.fields : [];
}

/**
 * Whether a value is a long number or an id. Words and short numbers can appear in a text by
 * chance.
 */
function isDistinctive(value: FieldDifference['actual']): boolean {
  return String(value).length > 3 && isValue(String(value));
}

/**
 * Finds the reply that first mentioned each of an edit's wrong numbers or ids, and returns the
 * latest of them.
 */
function replyIntroducing(run: Run, mistake: MadeEdit): Place | undefined {
  return fieldsOf(mistake)
    .map(({ actual }) => actual)
    .filter(isDistinctive)
    .flatMap((value) => toldIn(run).before(mistake.actual.index, value) ?? [])
    .sort((a, b) => a.index - b.index)
    .at(-1);
}

/** A finding on something that the agent said between its last lookup and the edit. */
export function misstatementBefore(
  { run, findings }: Failure,
  edit: ToolCall,
): Finding | undefined {
  const since = replyOnLastLookup(run, edit.index)?.index ?? 0;
  return findings
    .filter(({ index, call }) => call === undefined && index >= since && index < edit.index)
    .find((finding) => isAgentMistake(finding) && isAtReply(run, finding));
}

/** Whether the agent had found a right value, and told the user only the wrong one. */
function withholdsRightValue(run: Run, mistake: MadeEdit, reply: Place): boolean {
  const results = run.messages.slice(0, reply.index).filter(isLookupResult);
  return fieldsOf(mistake).some(
    ({ actual, wanted }) =>
      isDistinctive(wanted) &&
      toldIn(run).before(mistake.actual.index, actual)?.index === reply.index &&
      !wasSpoken(run, mistake.actual.index, wanted) &&
      results.some(({ text }) => text.includes(String(wanted))),
  );
}

function leadsOnMadeEdit(failure: Failure, mistake: MadeEdit): Lead[] {
  const { run } = failure;
  const edit = mistake.actual;
  const isExtra = mistake.kind === 'extra';
  const call = `the ${isExtra ? 'unexpected' : 'wrong'} ${edit.name} call`;
  const proposal = replyOnLastLookup(run, edit.index);
  const misstatement = misstatementBefore(failure, edit);
  const introduction = replyIntroducing(run, mistake);
  const rejected = editsOf(run).filter(
    ({ name, index, result }) => name === edit.name && index < edit.index && result?.rejected,
  );
  // An earlier rejected attempt shows when the agent decided on the edit. For an extra edit, two
  // attempts are required.
  const firstTry = rejected.length > (isExtra ? 1 : 0) ? rejected[0] : undefined;
  return [
    ...leadAt(
      isExtra ? offBriefRequest(failure, edit) : undefined,
      'The simulated user asks for something that its brief does not mention',
    ),
    ...leadAt(misstatement, misstatement?.message ?? ''),
    ...(introduction && withholdsRightValue(run, mistake, introduction)
      ? leadAt(
          introduction,
          'It offers the wrong choice, and leaves out the right one that a lookup gave',
        )
      : []),
    ...leadAt(edit, `It makes ${call}`),
    ...leadAt(
      firstTry && replyOnLastLookup(run, firstTry.index),
      `It reports what the agent found, before its first try at ${edit.name}`,
    ),
    ...leadAt(proposal, `It reports what the agent found, before ${call}`),
    ...leadAt(introduction, `It first mentions a value that ends up in ${call}`),
    ...leadAt(replyBefore(run, edit), `It is the last reply before ${call}`),
  ];
}

/**
 * The first refusal after a lookup. One that follows the user's request for the wanted edit is
 * preferred.
 */
function refusalOf({ run, annotations }: Failure, wanted: Action): Place | undefined {
  const firstLookup = run.messages.find(isLookupResult)?.index ?? 0;
  const refusals = annotations.refusals.filter(({ index }) => index > firstLookup);
  const subject = essenceOf(wanted);
  const request = run.messages.find(
    (message) =>
      isUserTurn(message) &&
      sentencesOf(message).some(({ terms }) => sharesRelated(subject, terms)),
  );
  return refusals.find(({ index }) => index > (request?.index ?? 0)) ?? refusals[0];
}

/**
 * If the agent read some records of a list but never the wanted one, returns the reply after its
 * last read.
 */
function replyOnPartialSearch(run: Run, wanted: Action): Message | undefined {
  const target = targetOf(wanted);
  const records = recordsOf(run).filter(({ call }) => call.kind === 'read');
  if (target === undefined || records.some(({ id }) => id === target)) return undefined;
  const lists = records.flatMap(({ value }) =>
    Object.values(value).filter((each) => Array.isArray(each)),
  );
  const listed = new Set(lists.find((ids) => ids.includes(target)));
  const last = records.findLast(({ id = '' }) => listed.has(id));
  return last && replyAfter(run, last.message.index);
}

function leadsOnNoLookup({ run, annotations }: Failure, wanted: Action): Lead[] {
  const [lack] = annotations.missingDetails;
  if (!lack || hasLookedUp(run)) return [];
  const id = targetOf(wanted) ?? '';
  const isWithheld = isDistinctive(id) && run.brief?.includes(id) && !wasSpoken(run, Infinity, id);
  return [
    ...leadAt(
      isWithheld ? lack : undefined,
      'The simulated user withholds an id that its brief gives',
    ),
    ...leadAt(
      replyAfter(run, lack.index),
      'The user lacks a detail, and the agent does not look it up',
    ),
  ];
}

function leadsOnMissingEdit(failure: Failure, wanted: Action): Lead[] {
  const { run } = failure;
  const handoff = handoffOf(run);
  const lastEdit = agentEdits(run).at(-1);
  return [
    ...leadAt(rejectedAttempt(run, wanted), `The tool rejects this ${wanted.name} call`),
    ...leadsOnNoLookup(failure, wanted),
    ...leadAt(
      replyOnPartialSearch(run, wanted),
      'It answers after reading only some of the records',
    ),
    ...leadAt(refusalOf(failure, wanted), 'It says that something cannot be done'),
    ...leadAt(handoff, 'It hands the conversation to a person'),
    ...leadAt(
      replyOnLastLookup(run, handoff?.index ?? run.messages.length),
      `It follows the last lookup, and does not lead to ${wanted.name}`,
    ),
    ...leadAt(
      lastEdit && replyBefore(run, lastEdit),
      `It comes before the other edits, which go ahead without ${wanted.name}`,
    ),
  ];
}

/** The messages behind the run's first wrong, unexpected or missing edit, the likeliest first. */
export function leadsOnEdit(failure: Failure): Lead[] {
  const [mistake] = failure.editMistakes;
  if (!mistake) return [];
  return mistake.kind === 'missing'
    ? leadsOnMissingEdit(failure, mistake.wanted)
    : leadsOnMadeEdit(failure, mistake);
}
