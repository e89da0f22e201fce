import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Comparison } from '../../analysis/comparison';
import type { Highlights } from '../../api/workers/log-set';
import type { Stretch } from '../../compare/alignment';
import type { Disclosure } from '../../transcript/disclosure';
import type { Run } from '../../transcript/run';
import { counted } from '../../transcript/text';
import { Button } from '../controls';
import { marksOf } from '../run/overlay';
import { Turn } from '../run/turn';
import type { Mark } from '../text/marks';

/** Each side is shown this many messages at a time. */
const PAGE = 200;

export interface Side {
  run: Run;
  highlights: Highlights;
}

interface BlocksProps {
  left: Side;
  right: Side;
  comparison: Comparison;
  /** The message of the left run to open at. */
  focus: number;
}

function onlyMarks({ highlights }: Side, only: Disclosure[]): Map<number, Mark[]> {
  return marksOf({ ...highlights, labels: { ...highlights.labels, disclosures: only } }, []);
}

/** Where the block that holds a message starts on each side. */
function startsOf({ blocks, missing }: Comparison, focus: number): [left: number, right: number] {
  // The view opens earlier if the other run told a missing fact before that point.
  const told = missing[0]?.index ?? Infinity;
  const block = blocks.find(({ left, right }) => left.end > focus || right.end > told);
  return [block?.left.start ?? 0, block?.right.start ?? 0];
}

export function Blocks({ left, right, comparison, focus }: BlocksProps): JSX.Element {
  const [shown, setShown] = useState({ before: 0, after: PAGE });
  const marks = useMemo(
    () => [onlyMarks(left, comparison.onlyLeft), onlyMarks(right, comparison.onlyRight)] as const,
    [left, right, comparison],
  );
  const [divergence] = comparison.edits;
  const [leftStart, rightStart] = startsOf(comparison, focus);
  const visible = ({ start, end }: Stretch, opening: number): Stretch => ({
    start: Math.max(start, opening - shown.before),
    end: Math.min(end, opening + shown.after),
  });
  const blocks = comparison.blocks
    .map((block) => ({
      ...block,
      left: visible(block.left, leftStart),
      right: visible(block.right, rightStart),
    }))
    .filter((block) => [block.left, block.right].some(({ start, end }) => start < end));
  const side = (
    { run }: Side,
    { start, end }: Stretch,
    own: Map<number, Mark[]>,
    parting: number | undefined,
  ): JSX.Element => (
    <div>
      {run.messages
        .slice(start, end)
        .filter(({ answers, role }) => !answers && role !== 'system')
        .map((message) => (
          <Turn
            key={message.index}
            run={run}
            message={message}
            marks={own}
            banner={message.index === parting ? 'The runs first act differently here' : undefined}
          />
        ))}
    </div>
  );
  const earlier = Math.max(leftStart, rightStart) - shown.before;
  const later =
    Math.max(left.run.messages.length - leftStart, right.run.messages.length - rightStart) -
    shown.after;
  return (
    <div>
      {earlier > 0 && (
        <Button icon="fold-up" onClick={() => setShown({ ...shown, before: shown.before + PAGE })}>
          {counted(earlier, 'earlier message')}
        </Button>
      )}
      {blocks.map((block) => (
        <div class={block.isAnchor ? 'sides anchor' : 'sides'}>
          {side(left, block.left, marks[0], divergence?.actual?.index)}
          {side(right, block.right, marks[1], divergence?.wanted?.index)}
        </div>
      ))}
      {later > 0 && (
        <Button icon="fold-down" onClick={() => setShown({ ...shown, after: shown.after + PAGE })}>
          {counted(later, 'later message')}
        </Button>
      )}
    </div>
  );
}
