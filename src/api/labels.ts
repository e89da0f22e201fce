import { isFact, retraction, subjectOf } from '../analysis/user-labels';
import { contentKey, Store } from '../store/store';
import { USER_FACTS, USER_LABELS, type UserLabel } from '../store/user-labels';
import type { RunRef } from '../transcript/refs';
import type { LogService } from './service';
import { prepareStores } from './stored-results';

/** Stores a label of the user's, and returns the label that would undo it. */
export async function setLabel(
  service: LogService,
  ref: RunRef,
  label: UserLabel,
): Promise<UserLabel> {
  // These are requested together, so that all three describe the log as it was when the user gave
  // the label.
  const [recordRuns, { keys }, labels] = await Promise.all([
    prepareStores(service, [ref.log]),
    service.storageOf(ref),
    service.userLabels(ref),
  ]);
  await recordRuns();
  const subject = subjectOf(label);
  await new Store(ref.log).write(
    isFact(label) ? USER_FACTS : USER_LABELS,
    keys.labels,
    contentKey(subject),
    label.kind === 'brief' ? { ...label, key: contentKey(label.value) } : label,
  );
  return labels.find((each) => subjectOf(each) === subject) ?? retraction(label);
}
