import * as z from 'zod/v4';
import type { Question } from '../../models/ask-for-json';
import { asJson } from '../../scanners/review/run-data';
import { type Message, type Run, type ToolSchema } from '../../transcript/run';
import { excerpt } from '../../transcript/text';
import { answeredCall, type AnsweredCall, type LikeCall } from './like-calls';

/** How many characters of calls and results each part of a request may hold. */
const ROOM = { history: 60_000, logged: 12_000, others: 9000 };
const LONGEST_RESULT = { own: 12_000, others: 2400 };

const INSTRUCTIONS = `You stand in for the program behind a tool. Give the result that the real program would return for "call".
You are not an assistant: never help, hint, warn or correct, and do exactly what the arguments say, even if they
look like a mistake.

What you know, most trusted first:
  history: the calls so far in this session, in order. Their results are facts. Never contradict one, and carry
    the effect of every change in it into your result.
  logged: calls from another session that began as this one did. They show what the data holds, but a change in
    it has NOT happened here, and neither have its effects on the results after it.
  others: calls from other sessions. With data "same", they read the same data as it was at the start. With
    "changed", that session had first changed some of it. With "other", they concern other data: copy their
    form, and none of their people, ids or values.
  agentPolicy: what the calling agent was told. Use it for dates, prices and meanings. It binds the agent, not
    the program, which carries out calls that the policy forbids unless the tool's description or a rejected
    call shows that it checks.

First check the call as a program would, against the facts: that required arguments are there, that each id
exists and belongs where it is used, that the record's state allows the action, and that amounts add up and
balances cover them. Reject it only for a fault that you can point to. An id that you have not seen is no
fault, unless the facts list all that there are, or it has the wrong form.
Then write the result in exactly the form of this tool's other results: the same fields, wording and language,
and for a rejection the same style of error. Copy known values, and work out those that follow from them.
Invent only what nothing shows, and keep that ordinary and brief. A search may find nothing.

check: what you checked, with any arithmetic, in a sentence or two.
status: "rejected" if the program refuses or fails, "changed" if it changes something, else "answered".
result: the tool's whole output as text, and nothing else. Write JSON as text too.`;

const answer = z.object({
  check: z.string(),
  status: z.enum(['answered', 'changed', 'rejected']),
  result: z.string(),
});

export type Simulation = z.infer<typeof answer>;

/** Everything that the model may use to write a result. */
export interface Grounds {
  source: Run;
  /** The index at which the rollout left the logged run. */
  at: number;
  messages: readonly Message[];
  tool: ToolSchema;
  likeCalls: readonly LikeCall[];
}

function callData(call: AnsweredCall & Partial<LikeCall>, longest: number): string {
  const { name, argumentsText, result, isRejected, data } = call;
  const shown = result.length > longest ? `${excerpt(result, longest)} (cut short here)` : result;
  const fields = [
    data && `"data":"${data}"`,
    `"call":{${JSON.stringify(name)}:${asJson(argumentsText)}}`,
    isRejected && '"rejected":true',
    `"result":${asJson(shown)}`,
  ];
  return `{${fields.filter(Boolean).join(',')}}`;
}

/** As many of the lines as fit, taken in order. */
function fitting(lines: readonly string[], room: number): string[] {
  let left = room;
  return lines.filter(({ length }) => {
    if (length > left) return false;
    left -= length;
    return true;
  });
}

function ownCalls(run: Pick<Run, 'messages'>, from: number): string[] {
  return run.messages
    .slice(from)
    .flatMap(({ calls }) => calls.filter(({ kind }) => kind !== 'think'))
    .flatMap((call) => answeredCall(run, call) ?? [])
    .map((call) => callData(call, LONGEST_RESULT.own));
}

/**
 * The model sees only calls and results. It gets nothing that anyone said, which a real tool would
 * not know, and nothing of the task's brief, grade or expected answer.
 */
export function simulationQuestion(
  { source, at, messages, tool, likeCalls }: Grounds,
  argumentsText: string,
): Question<Simulation> {
  const { name, description, parameters } = tool;
  const history = ownCalls({ messages: [...messages] }, 0);
  const others = likeCalls.map((call) => callData(call, LONGEST_RESULT.others));
  const list = (lines: readonly string[]): string => `[\n${lines.join(',\n')}\n]`;
  const fields = [
    `"agentPolicy":${JSON.stringify(source.policy ?? '')}`,
    `"tool":${JSON.stringify({ name, description, parameters })}`,
    `"others":${list(fitting(others, ROOM.others))}`,
    `"logged":${list(fitting(ownCalls(source, at), ROOM.logged))}`,
    `"history":${list(fitting(history.toReversed(), ROOM.history).toReversed())}`,
    `"call":{${JSON.stringify(name)}:${asJson(argumentsText)}}`,
  ];
  return { instructions: INSTRUCTIONS, data: `{${fields.join(',\n')}}`, answer };
}
