import { essenceOf } from '../compare/relevance';
import type { Shortfall } from '../compare/shortfall';
import { editsOf, replyBefore } from '../transcript/edits';
import { toldIn } from '../transcript/mentions';
import { targetOf } from '../transcript/records';
import type { Message, Run, ToolCall } from '../transcript/run';
import { bodyOf, callsOf, isUserTurn } from '../transcript/run';
import { userTurnBefore } from '../transcript/turns';
import { termsOf, termsOfName } from '../transcript/words';
import { leadAt, type Lead } from './explanation';
import { isLookup, replyOnLastLookup } from './turning-points';

type MadeEdit = Exclude<Shortfall, { kind: 'missing' }>;

/** After this many rejections, the course was set before the first of them. */
const PERSISTENCE = 2;

/** Whether the agent read the record and edited it with no word to the user between. */
export function editsUnannounced(run: Run, edit: ToolCall): boolean {
  const reads = callsOf(run).filter(({ kind, index }) => kind === 'read' && index < edit.index);
  const own = reads.find((call) => targetOf(call) === targetOf(edit)) ?? reads.at(-1);
  return own !== undefined && own.index > (replyBefore(run, edit)?.index ?? -1);
}

/** The simulated user's request for an edit whose verb its brief never mentions. */
export function offBriefRequest(run: Run, edit: ToolCall): Message | undefined {
  const [verb] = termsOfName(edit.name);
  if (run.brief === undefined || verb === undefined) return undefined;
  if (essenceOf(edit)[0] !== verb || termsOf(run.brief).includes(verb)) return undefined;
  const request = new RegExp(
    String.raw`\b(?:like to|want to|help me|please|let['’]s|can you|could you) (?:\w+ ){0,2}${verb}`,
    'i',
  );
  return run.messages
    .slice(0, edit.index)
    .find((message) => isUserTurn(message) && request.test(bodyOf(message)));
}

/** The latest reply that first brought up one of a wrong edit's wrong values. */
function replyIntroducing(run: Run, shortfall: MadeEdit): number | undefined {
  const fields = shortfall.kind === 'wrong' ? shortfall.fields : [];
  const values = fields
    .map(({ actual }) => String(actual))
    .filter((value) => value.length > 3 && /\d/.test(value));
  const indexes = values.flatMap(
    (value) => toldIn(run).before(shortfall.actual.index, value)?.index ?? [],
  );
  return indexes.sort((a, b) => a - b).at(-1);
}

/** The start of the last lookups before a wrong edit, if none of the run's results held the right value. */
function lookupThatMissed(run: Run, shortfall: MadeEdit): ToolCall | undefined {
  if (shortfall.kind !== 'wrong') return undefined;
  const results = run.messages.filter(isLookup);
  const isUnseen = (value: unknown): boolean =>
    typeof value === 'string' && !results.some(({ text }) => text.includes(value));
  const last = results.findLast(
    ({ index, answers }) => index < shortfall.actual.index && answers?.kind === 'read',
  );
  if (!last || !shortfall.fields.some(({ wanted }) => isUnseen(wanted))) return undefined;
  const turn = userTurnBefore(run, last.index)?.index ?? 0;
  return callsOf(run).find(({ index, kind }) => index > turn && kind === 'read');
}

/** The user's change of plan after the agent's last edit but one, where its request had come to nothing. */
function changeOfPlan(run: Run, edit: ToolCall): Message | undefined {
  const since = editsOf(run).findLast(({ index }) => index < edit.index)?.index ?? 0;
  return run.messages
    .slice(since, edit.index)
    .findLast((message) => isUserTurn(message) && /\binstead\b/i.test(bodyOf(message)));
}

/** Where a wrong or unwanted edit may have gone wrong, the likeliest first. */
export function leadsOnMadeEdit(run: Run, shortfall: MadeEdit): Lead[] {
  const edit = shortfall.actual;
  const isExtra = shortfall.kind === 'extra';
  const tries = editsOf(run).filter(
    (call) => call.name === edit.name && call.index < edit.index && call.result?.rejected,
  );
  const firstTry = tries.length >= (isExtra ? PERSISTENCE : 1) ? tries[0] : undefined;
  const fault = `the ${isExtra ? 'unwanted' : 'wrong'} ${edit.name}`;
  const call = leadAt(edit, `It makes ${fault}`);
  const proposal = (anchor: ToolCall | undefined): Lead[] =>
    leadAt(
      anchor && replyOnLastLookup(run, anchor.index),
      `It reports what the agent found, and leads to ${fault}`,
    );
  return [
    ...leadAt(
      isExtra ? offBriefRequest(run, edit) : undefined,
      'The simulated user asks for something outside its brief',
    ),
    ...(isExtra && !firstTry && editsUnannounced(run, edit) ? call : []),
    ...proposal(firstTry),
    ...proposal(edit),
    ...leadAt(isExtra ? changeOfPlan(run, edit) : undefined, 'The user changes plan'),
    ...leadAt(
      lookupThatMissed(run, shortfall),
      'It looks in a place that does not hold the right value',
    ),
    ...leadAt(
      replyIntroducing(run, shortfall),
      'It brings up a value that ends up wrongly in the edit',
    ),
    ...call,
    ...leadAt(replyBefore(run, edit), `It is the last reply before ${edit.name}`),
  ];
}
