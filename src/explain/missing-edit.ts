import { essenceOf } from '../compare/relevance';
import { hasCue } from '../scanners/probe/cues';
import { agentEdits, replyBefore } from '../transcript/edits';
import { saidByUserIn } from '../transcript/mentions';
import { recordsOf, targetOf } from '../transcript/records';
import type { Action, Message, Run, ToolCall } from '../transcript/run';
import { bodyOf, callsOf, isUserTurn, repliesOf } from '../transcript/run';
import { sentencesOf } from '../transcript/sentences';
import { replyAfter } from '../transcript/turns';
import { sharesRelated, termsOf } from '../transcript/words';
import { leadAt, type Lead } from './explanation';
import { hasLookedUp, isLookup, replyOnLastLookup } from './turning-points';

const LACKS_ID =
  /\b(?:don['’]t|do not|can['’]t|cannot) (?:\w+ ){0,2}(?:have|remember|recall|know|find)\b[^.]{0,40}\b(?:ids?|numbers?|codes?|information)\b/i;

const SENDS_AWAY = /\b(?:recommend|suggest) (?:check|contact|reach|call|visit)/i;

export function handoffOf(run: Run): ToolCall | undefined {
  return callsOf(run).find(({ kind }) => kind === 'handoff');
}

/** The first reply that says no after a lookup: to the wanted edit itself, if any does. */
export function refusalOf(run: Run, wanted: Action): Message | undefined {
  const firstLookup = run.messages.find(isLookup)?.index ?? 0;
  const refusals = repliesOf(run).filter(
    (reply) => reply.index > firstLookup && hasCue(bodyOf(reply), 'forbids'),
  );
  const asks = (message: Message): boolean =>
    isUserTurn(message) &&
    sentencesOf(message).some(({ terms }) => sharesRelated(essenceOf(wanted), terms));
  const asked = run.messages.find(asks)?.index ?? 0;
  return refusals.find(({ index }) => index > asked) ?? refusals[0];
}

function lackingId(run: Run): Message[] {
  return run.messages.filter((message) => isUserTurn(message) && LACKS_ID.test(bodyOf(message)));
}

function leadsOnNoLookup(run: Run): Lead[] {
  const lacking = lackingId(run);
  const id = termsOf(run.brief ?? '').find((term) => /^[a-z].*\d{3}/.test(term));
  const isWithheld = id !== undefined && !saidByUserIn(run).before(Infinity, id);
  return [
    ...leadAt(
      lacking[0] && replyAfter(run, lacking[0].index),
      'It asks for an id again, where a lookup could have found it',
    ),
    ...leadAt(
      isWithheld ? lacking.at(-1) : undefined,
      'The simulated user withholds an id that its brief gives it',
    ),
  ];
}

/** The reply that follows the last look at a listed record, where the wanted one was listed and never read. */
function replyOnPartialSearch(run: Run, wanted: Action): Message | undefined {
  const target = targetOf(wanted);
  const records = recordsOf(run).filter(({ call }) => call.kind === 'read');
  const lists = records.flatMap(({ value }) =>
    Object.values(value).filter((each) => Array.isArray(each)),
  );
  const list = lists.find((ids) => target !== undefined && ids.includes(target));
  if (!list || records.some(({ id }) => id === target)) return undefined;
  const listed = new Set(list);
  const last = records.findLast(({ id = '' }) => listed.has(id));
  return last && replyAfter(run, last.message.index);
}

/** The last reply that is more than a farewell. */
function lastWord(run: Run): Message | undefined {
  return repliesOf(run).findLast((reply) =>
    sentencesOf(reply).some(({ text, terms }) => terms.length > 4 && !hasCue(text, 'courtesy')),
  );
}

/** Where the way to an expected edit may have been lost, the likeliest first. */
export function leadsOnMissingEdit(run: Run, wanted: Action): Lead[] {
  const handoff = handoffOf(run);
  const lastEdit = agentEdits(run).at(-1);
  const lastLookup = run.messages.findLast(isLookup)?.index ?? 0;
  const sendsAway = repliesOf(run).find(
    (reply) => reply.index > lastLookup && SENDS_AWAY.test(bodyOf(reply)),
  );
  return [
    ...(hasLookedUp(run) ? [] : leadsOnNoLookup(run)),
    ...leadAt(
      replyOnPartialSearch(run, wanted),
      'It answers after reading only some of the records',
    ),
    ...leadAt(refusalOf(run, wanted), 'It refuses'),
    ...leadAt(
      replyOnLastLookup(run, handoff?.index ?? run.messages.length),
      `It follows the last lookup, and does not lead to ${wanted.name}`,
    ),
    ...leadAt(handoff, 'It hands off'),
    ...leadAt(sendsAway, 'It sends the user elsewhere'),
    ...leadAt(lastWord(run), `It closes the matter without ${wanted.name}`),
    ...leadAt(
      lastEdit && replyBefore(run, lastEdit),
      `It announces the other edits, which go ahead without ${wanted.name}`,
    ),
  ];
}
