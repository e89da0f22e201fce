import { USER_FACTS, USER_LABELS, type UserLabel } from '../store/collections';
import { contentKey, Store } from '../store/store';
import type { RunRef } from './refs';
import type { Study } from './study';
import { isFact, retraction, subjectOf } from './user-labels';

/** Stores a label of the user's, and returns the label that would undo it. */
export async function setLabel(study: Study, ref: RunRef, label: UserLabel): Promise<UserLabel> {
  const [runKey, labels] = await Promise.all([study.labelKey(ref), study.userLabels(ref)]);
  const subject = subjectOf(label);
  await new Store(ref.log).write(
    isFact(label) ? USER_FACTS : USER_LABELS,
    runKey,
    contentKey(subject),
    label,
  );
  return labels.find((each) => subjectOf(each) === subject) ?? retraction(label);
}
