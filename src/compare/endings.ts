import type { AnnotatedRun } from '../scanners/annotations';
import type { Agreement } from '../scanners/statements/final-agreement';
import { bodyOf, endsConversation } from '../transcript/run';

/**
 * The agent's offer and the user's yes, if a simulated user agreed and ended the run in the same
 * message.
 */
export function agreedAndLeft({ run, annotations }: AnnotatedRun): Agreement | undefined {
  const last = run.messages.at(-1);
  const hasLeft = last && endsConversation(last) && !bodyOf(last).includes('###TRANSFER###');
  return hasLeft ? annotations.finalAgreement : undefined;
}
