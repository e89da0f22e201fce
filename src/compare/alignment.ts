import { addTo } from '../transcript/group-by';
import { targetOf } from '../transcript/records';
import type { Run, ToolCall } from '../transcript/run';
import { actionKey } from './edit-diff';

/** A range of message indexes. The end is excluded. */
export interface Stretch {
  start: number;
  end: number;
}

/** Two ranges of messages that correspond to each other in two runs. Either may be empty. */
export interface AlignedBlock {
  left: Stretch;
  right: Stretch;
  /** True if both sides are matching tool calls. False for the messages between such blocks. */
  isAnchor: boolean;
}

/** Consecutive calls and results. Their order does not matter, so a batch is matched as a set. */
interface Batch extends Stretch {
  keys: Set<string>;
}

type Pair = [left: Batch, right: Batch];

/** Edits are matched by tool alone, so that a wrong edit is shown beside the right one. */
function keyOf(call: ToolCall): string[] {
  if (call.kind === 'edit' || call.kind === 'handoff') return [call.name];
  if (call.kind === 'think' || call.name === 'calculate') return [];
  const target = targetOf(call);
  return [target === undefined ? actionKey(call) : `${call.name} ${target}`];
}

function batchesOf(run: Run): Batch[] {
  const batches: Batch[] = [];
  for (const { index, calls, role } of run.messages) {
    if (calls.length === 0 && role !== 'tool') continue;
    if (batches.at(-1)?.end !== index) batches.push({ start: index, end: index, keys: new Set() });
    const batch = batches.at(-1);
    if (!batch) continue;
    batch.end = index + 1;
    for (const key of calls.flatMap(keyOf)) batch.keys.add(key);
  }
  return batches;
}

/**
 * For each key, pairs its nth batch on the left with its nth batch on the right. This keeps the
 * number of pairs linear.
 */
function candidatePairs(lefts: readonly Batch[], rights: readonly Batch[]): Pair[] {
  const waiting = new Map<string, Batch[]>();
  for (const batch of rights.toReversed()) {
    for (const key of batch.keys) addTo(waiting, key, batch);
  }
  return lefts.flatMap((left) => {
    const partners = new Set([...left.keys].flatMap((key) => waiting.get(key)?.pop() ?? []));
    // Partners are sorted latest first, so that `longestChain` can take at most one for each left
    // batch.
    return [...partners].sort((a, b) => b.start - a.start).map((right): Pair => [left, right]);
  });
}

/** The most pairs that keep both runs in order: a longest increasing subsequence. */
function longestChain(pairs: readonly Pair[]): Pair[] {
  interface Link {
    pair: Pair;
    previous: Link | undefined;
  }
  const tails: Link[] = [];
  for (const pair of pairs) {
    let [low, high] = [0, tails.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((tails[middle]?.pair[1].start ?? 0) < pair[1].start) low = middle + 1;
      else high = middle;
    }
    if (tails[low]?.pair[1] !== pair[1]) tails[low] = { pair, previous: tails[low - 1] };
  }
  const chain: Pair[] = [];
  for (let link = tails.at(-1); link; link = link.previous) chain.push(link.pair);
  return chain.reverse();
}

/** Aligns two runs by their matching tool calls. The blocks cover both runs, in order. */
export function align(left: Run, right: Run): AlignedBlock[] {
  const anchors = longestChain(candidatePairs(batchesOf(left), batchesOf(right)));
  const blocks: AlignedBlock[] = [];
  const add = (leftEnd: number, rightEnd: number, isAnchor: boolean): void => {
    const last = blocks.at(-1);
    const [leftStart, rightStart] = [last?.left.end ?? 0, last?.right.end ?? 0];
    if (leftStart === leftEnd && rightStart === rightEnd) return;
    blocks.push({
      left: { start: leftStart, end: leftEnd },
      right: { start: rightStart, end: rightEnd },
      isAnchor,
    });
  };
  for (const [ours, theirs] of anchors) {
    add(ours.start, theirs.start, false);
    add(ours.end, theirs.end, true);
  }
  add(left.messages.length, right.messages.length, false);
  return blocks;
}
