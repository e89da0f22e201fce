import { addTo } from '../transcript/group-by';
import { targetOf } from '../transcript/records';
import type { Run, ToolCall } from '../transcript/run';
import { actionKey } from './edit-diff';

/** Message indexes, the end excluded. */
export interface Stretch {
  start: number;
  end: number;
}

/** Two stretches that play the same part in their runs. Either may be empty. */
export interface AlignedBlock {
  left: Stretch;
  right: Stretch;
  /** Set where both are tool work on a shared record, and not the talk between such work. */
  isAnchor: boolean;
}

/** Calls with no talk between them. Their order does not matter, so a batch is matched as a set. */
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

/** Pairs the nth batch that has a key on the left with the nth on the right, so that pairs stay few. */
function candidatePairs(lefts: readonly Batch[], rights: readonly Batch[]): Pair[] {
  const waiting = new Map<string, Batch[]>();
  for (const batch of rights.toReversed()) {
    for (const key of batch.keys) addTo(waiting, key, batch);
  }
  return lefts.flatMap((left) => {
    const partners = new Set([...left.keys].flatMap((key) => waiting.get(key)?.pop() ?? []));
    // Latest first, so that a rising chain takes at most one of them.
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

/** Lines two runs up on their tool calls and records. The blocks cover both runs, in order. */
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
