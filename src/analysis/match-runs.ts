import type { Fingerprint, RecordHashes, SeenRun } from '../store/known-runs';
import { addTo, groupBy } from '../transcript/group-by';
import { paired } from '../transcript/lists';

/**
 * A run that is in the log now. The methods read the run again, so they are called only when
 * needed.
 */
export interface PresentRun extends Fingerprint {
  position: number;
  record(): RecordHashes;
  earlierHashes(lengths: ReadonlySet<number>): string[];
}

type Pair<Seen> = [Seen, PresentRun];
type Step = <Seen extends SeenRun>(seen: Seen[], present: PresentRun[]) => Pair<Seen>[];

/**
 * Many conversations start alike, so an unnamed run with fewer texts and calls than this is matched
 * only at the same position.
 */
const SHORTEST_DISTINCTIVE = 4;

const NAME_FIELDS = ['id', 'task', 'trial'] as const;

function nameAndConversation({ name, state }: Fingerprint): string {
  return JSON.stringify([name.id, name.task, name.trial, state.conversation]);
}

/**
 * Whether no name field conflicts. A field may be added or removed, but a changed one means a
 * different run.
 */
function namesAgree([{ name: then }, { name: now }]: Pair<SeenRun>): boolean {
  return NAME_FIELDS.every(
    (field) => then[field] === undefined || now[field] === undefined || then[field] === now[field],
  );
}

/** Pairs runs that cannot be told apart: in order if there are as many as before, else by position. */
const inOrder: Step = (seen, present) => {
  if (seen.length === present.length) return paired(seen, present);
  const byPosition = new Map(seen.map((each) => [each.position, each]));
  return present.flatMap((run) => {
    const then = byPosition.get(run.position);
    return then ? [[then, run]] : [];
  });
};

const firstWithFirst: Step = (seen, present) => paired(seen.slice(0, present.length), present);

/** Gives each step the runs that the steps before it left unpaired. */
function inTurn(...steps: Step[]): Step {
  return <Seen extends SeenRun>(seen: Seen[], present: PresentRun[]) => {
    let pairs: Pair<Seen>[] = [];
    for (const step of steps) {
      const taken = new Set(pairs.flat());
      const seenLeft = seen.filter((each) => !taken.has(each));
      const presentLeft = present.filter((each) => !taken.has(each));
      if (seenLeft.length === 0 || presentLeft.length === 0) break;
      pairs = pairs.concat(step(seenLeft, presentLeft));
    }
    return pairs;
  };
}

/** Wraps a matching step, so that it compares only earlier and present runs that share a key. */
function within(
  keyThen: (run: SeenRun) => string | undefined,
  keyNow: (run: PresentRun) => string | undefined,
  step: Step,
): Step {
  return (seen, present) => {
    const groupsNow = groupBy(present, keyNow);
    return [...groupBy(seen, keyThen)].flatMap(([key, group]) => {
      const groupNow = key === undefined ? undefined : groupsNow.get(key);
      return groupNow ? step(group, groupNow) : [];
    });
  };
}

function withSame(key: (run: Fingerprint) => string, step: Step): Step {
  return within(key, key, step);
}

function withSameRecord(hash: keyof RecordHashes): Step {
  return within(
    (run) => run.record[hash],
    (run) => run.record()[hash],
    inTurn(inOrder, firstWithFirst),
  );
}

const ifAlone: Step = (seen, present) =>
  seen.length === 1 && present.length === 1 ? paired(seen, present) : [];

const sameConversation = withSame(
  nameAndConversation,
  inTurn(ifAlone, withSameRecord('content'), inOrder),
);

const nameAddedOrRemoved = withSame(
  ({ state }) => state.conversation,
  (seen, present) => inOrder(seen, present).filter(namesAgree),
);

function couldHaveGrown(pair: Pair<SeenRun>): boolean {
  const [then, now] = pair;
  const isNamed = then.name.id !== undefined || then.name.task !== undefined;
  const isDistinctive = isNamed || then.state.length >= SHORTEST_DISTINCTIVE;
  return namesAgree(pair) && (isDistinctive || then.position === now.position);
}

/**
 * Matches a run that starts with the whole of an earlier one. If several earlier runs fit, only the
 * one at the same position is matched.
 */
const grown: Step = <Seen extends SeenRun>(seen: Seen[], present: PresentRun[]) => {
  const lengths = new Set(seen.map(({ state }) => state.length));
  const continuations = new Map<string, PresentRun[]>();
  for (const run of present) {
    for (const hash of run.earlierHashes(lengths)) addTo(continuations, hash, run);
  }
  const pairs = [...groupBy(seen, nameAndConversation).values()].flatMap((group) => {
    const [then] = group;
    const candidates = continuations.get(then.state.conversation) ?? [];
    const sameName = candidates.filter((run) => namesAgree([then, run]));
    return inOrder<Seen>(group, sameName).filter(couldHaveGrown);
  });
  return [...groupBy(pairs, ([, run]) => run).values()].flatMap((claims) =>
    claims.length === 1 ? claims : claims.filter(([then, now]) => then.position === now.position),
  );
};

/**
 * Wraps a step so that it sees only the earlier runs that were still in the log when it was last
 * seen or, if `wereInLog` is false, only those that had left.
 */
function ofThose(wereInLog: boolean, step: Step): Step {
  return (seen, present) =>
    step(
      seen.filter(({ position }) => (position !== null) === wereInLog),
      present,
    );
}

const unchanged = inTurn(sameConversation, nameAddedOrRemoved, withSameRecord('content'));

const everyStep = inTurn(
  ofThose(true, unchanged),
  ofThose(false, unchanged),
  withSameRecord('session'),
  ofThose(true, grown),
);

/**
 * Finds which of the runs in a log are those that were seen in it before. A run stays the same run
 * while its conversation is unchanged or only added to. Each is paired at most once.
 */
export function matchRuns<Seen extends SeenRun>(
  seen: readonly Seen[],
  present: PresentRun[],
): Map<number, Seen> {
  const inLogOrder = seen.toSorted((a, b) => (a.position ?? 0) - (b.position ?? 0));
  return new Map(everyStep(inLogOrder, present).map(([then, now]) => [now.position, then]));
}
