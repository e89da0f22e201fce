import type { AnnotatedRun } from '../scanners/annotations';
import type { Agreement } from '../scanners/statements/final-agreement';
import { bodyOf, endsConversation } from '../transcript/run';

/** The offer and the yes, where a simulated user accepted and ended the run in one message. */
export function agreedAndLeft({ run, annotations }: AnnotatedRun): Agreement | undefined {
  const last = run.messages.at(-1);
  const hasLeft = last && endsConversation(last) && !bodyOf(last).includes('###TRANSFER###');
  return hasLeft ? annotations.finalAgreement : undefined;
}
