import { isFact, retraction, subjectOf } from '../analysis/user-labels';
import { contentKey, Store } from '../store/store';
import { USER_FACTS, USER_LABELS, type UserLabel } from '../store/user-labels';
import type { RunRef } from '../transcript/refs';
import type { LogService } from './service';

/** Stores a label of the user's, and returns the label that would undo it. */
export async function setLabel(
  service: LogService,
  ref: RunRef,
  label: UserLabel,
): Promise<UserLabel> {
  const [runKey, labels] = await Promise.all([service.labelKey(ref), service.userLabels(ref)]);
  const subject = subjectOf(label);
  await new Store(ref.log).write(
    isFact(label) ? USER_FACTS : USER_LABELS,
    runKey,
    contentKey(subject),
    label,
  );
  return labels.find((each) => subjectOf(each) === subject) ?? retraction(label);
}
