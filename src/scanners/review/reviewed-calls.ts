import { Conversation, draftOf } from '../../transcript/conversation';
import { groupBy } from '../../transcript/group-by';
import { callsOf, type Run } from '../../transcript/run';
import { classifyTool } from '../../transcript/tool-kinds';
import type { Review } from './schema';

/**
 * Applies the review's list of edits and failed calls to a run. A call's kind is changed only if it
 * was a guess.
 */
export function withReviewedCalls(
  run: Run,
  review: Review | undefined,
  messagesRead = run.messages.length,
): Run {
  if (!review?.edits) return run;
  const edits = new Set(review.edits.map(({ index, call }) => `${index} ${call ?? 0}`));
  const failures = new Set(review.failures?.map(({ index }) => index));
  const messages = structuredClone(run.messages);
  for (const { index, calls } of messages.slice(0, messagesRead)) {
    for (const [position, call] of calls.entries()) {
      if (call.result && failures.has(call.result.index)) call.result.rejected = true;
      if (!call.kindIsGuess) continue;
      if (edits.has(`${index} ${position}`)) call.kind = 'edit';
      else if (call.kind === 'edit') call.kind = 'other';
      call.kindIsGuess = false;
    }
  }
  // An expected action must have the kind of the calls that it is compared with.
  const kinds = new Map(
    messages.flatMap(({ calls }) => calls).map(({ name, kind }) => [name, kind]),
  );
  const expected = run.expected && {
    ...run.expected,
    actions: run.expected.actions.map((action) => ({
      ...action,
      kind: kinds.get(action.name) ?? action.kind,
    })),
  };
  return { ...run, messages, expected };
}

/**
 * Records the review's tool kinds in the run's `domain`, so that calls in a rollout get them too. A
 * tool is an edit if any of its calls was.
 */
export function withReviewedTools(reviewed: Run): Run {
  const corrected = [...groupBy(callsOf(reviewed), ({ name }) => name)].flatMap(([name, calls]) => {
    const { kind } = calls.find((call) => call.kind === 'edit') ?? calls[0];
    return kind === classifyTool(name, reviewed).kind ? [] : [[name, { kind }] as const];
  });
  if (corrected.length === 0) return reviewed;
  const run = { ...reviewed, domain: { ...reviewed.domain, ...Object.fromEntries(corrected) } };
  return { ...run, messages: Conversation.of(run, run.messages.map(draftOf)).messages };
}
