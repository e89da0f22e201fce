import type { AnnotatedRun } from '../scanners/annotations';
import type { Disclosure } from '../transcript/disclosure';
import { leavesOf, type JsonLeaf } from '../transcript/leaves';
import { wasSpoken } from '../transcript/mentions';
import { isIdKey, keyOf, recordsOf } from '../transcript/records';
import type { Action, Run, ToolCall } from '../transcript/run';
import { overlapsAny } from '../transcript/span';
import { isValue, sharesRelated, termsOf, termsOfName } from '../transcript/words';
import type { EditDifference } from './edit-diff';

export type Divergence = EditDifference<ToolCall, ToolCall>;

const GENERIC_VERBS = termsOf('update modify change set make send add');

function termsOfValues(values: readonly unknown[]): string[] {
  return termsOf(values.join(' ').replaceAll('_', ' ')).filter(
    (term) => term.length > (isValue(term) ? 1 : 2),
  );
}

/**
 * The values of the record with this id. They are needed because a reply names a thing by its
 * description, not its id.
 */
function valuesOfRecord(run: Run, id: unknown): JsonLeaf['value'][] {
  if (id === undefined) return [];
  return recordsOf(run).flatMap(({ leaves }) => {
    const owner = leaves
      .find(({ path, value }) => value === id && isIdKey(keyOf(path)))
      ?.path.slice(0, -1);
    if (!owner) return [];
    const isOwn = ({ path }: JsonLeaf): boolean =>
      path.length === owner.length + 1 && owner.every((step, depth) => step === path[depth]);
    return leaves.filter(isOwn).map(({ value }) => value);
  });
}

/**
 * The word that best describes an edit: `cancel` for `cancel_hire`, but `days` for
 * `update_hire_days`, whose verb is generic.
 */
export function essenceOf({ name }: Action): string[] {
  const [verb = '', ...nouns] = termsOfName(name);
  return GENERIC_VERBS.includes(verb) ? nouns.slice(-1) : [verb];
}

interface DifferingTerms {
  /** Values of the golden run's edit that this run's edit lacks. */
  right: string[];
  /** Anything else that the two edits differ on. */
  subject: string[];
}

function differingTerms(divergence: Divergence, golden: Run): DifferingTerms {
  if (divergence.kind !== 'wrong') {
    const edit = divergence.actual ?? divergence.wanted;
    const values = termsOfValues(leavesOf(edit.arguments ?? {}).map(({ value }) => value));
    return { right: [], subject: [...essenceOf(edit), ...values] };
  }
  const { fields } = divergence;
  const ids = fields
    .filter(({ field }) => isIdKey(field.replace(/\[\d+\]/g, '')))
    .flatMap(({ actual, wanted }) => [actual, wanted]);
  const wrong = new Set(termsOfValues(fields.map(({ actual }) => actual)));
  return {
    right: termsOfValues(fields.map(({ wanted }) => wanted)).filter((term) => !wrong.has(term)),
    subject: [...wrong, ...termsOfValues(ids.flatMap((id) => valuesOfRecord(golden, id)))],
  };
}

/** A sentence that asks for something, or only introduces a list, tells the user nothing. */
export function isInformative(fact: Disclosure, { annotations }: AnnotatedRun): boolean {
  return !/:[^\w:]*$/.test(fact.quote) && !overlapsAny(annotations.requests, fact);
}

/**
 * Scores how relevant a disclosure of the golden run is to the edit on which the runs differ. Zero
 * means irrelevant.
 */
export function relevanceTo(
  divergence: Divergence,
  run: Run,
  passed: AnnotatedRun,
): (fact: Disclosure) => number {
  const golden = passed.run;
  const { right, subject } = differingTerms(divergence, golden);
  const goldenIds = new Set(recordsOf(golden).map(({ id }) => id?.toLowerCase()));
  const isOtherRecord = (term: string): boolean =>
    goldenIds.has(term) &&
    !right.includes(term) &&
    !subject.includes(term) &&
    !wasSpoken(run, Infinity, term);
  return (fact) => {
    const terms = termsOfValues([fact.quote]);
    if (!isInformative(fact, passed) || terms.some(isOtherRecord)) return 0;
    const namesRight = right.filter((term) => terms.includes(term)).length;
    const isOnSubject = sharesRelated(terms, subject);
    const { category } = fact;
    // If this run left an edit out, only the golden run's offer of that edit is relevant.
    if (divergence.kind === 'missing') return Number(isOnSubject && category === 'option');
    if (category === 'state-correction')
      return divergence.kind === 'extra' || isOnSubject ? 4 : namesRight;
    if (category === 'proactive-retrieval') return Math.min(namesRight, 1);
    if (namesRight > 0) return 2 + Math.min(namesRight, 3) / 4;
    // If this run made an extra edit, telling a rule or a cost could have prevented it, but an
    // offer could not.
    if (!isOnSubject || (divergence.kind === 'extra' && category === 'option')) return 0;
    return category === 'consequence' && divergence.kind === 'wrong' ? 2.5 : 1;
  };
}
