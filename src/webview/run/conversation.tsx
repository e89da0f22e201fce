import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { RunAnalysis } from '../../api/queries/views';
import type { Highlights } from '../../api/workers/log-set';
import { groupBy } from '../../transcript/group-by';
import type { RunAddress } from '../../transcript/refs';
import type { Message, Run } from '../../transcript/run';
import { TERMS } from '../../transcript/terms';
import { counted } from '../../transcript/text';
import { Button } from '../controls';
import { host } from '../host';
import type { Destination } from '../protocol';
import { Advice } from './advice';
import { CursorHint } from './cursor-hint';
import { FindingCard } from './finding-card';
import { marksOf } from './overlay';
import { Turn, turnOf } from './turn';
import { useLabelling } from './use-labelling';

/** A very long run is shown this many messages at a time. */
const PAGE = 100;

const NO_HIGHLIGHTS: Highlights = {
  labels: { judge: undefined, disclosures: [], dropped: 0 },
  origins: [],
};

interface ConversationProps {
  run: Run;
  highlights: Highlights | undefined;
  address: RunAddress;
  /** This is a new object for every request to show a message, even for the same message again. */
  destination: Destination;
  analysis: RunAnalysis | undefined;
  /** Where a rollout departs from the log. */
  rolloutStart: number | undefined;
}

/** Enough room above a turn for its banner and the end of the turn before. */
const PIXELS_ABOVE_TURN = 90;

/** `scrollIntoView` would also move the frame that VS Code keeps the view in. */
function scrollToTurn(turn: Element | null | undefined): void {
  const body = turn?.closest('.run-body');
  if (!turn || !body) return;
  const distance = turn.getBoundingClientRect().top - body.getBoundingClientRect().top;
  body.scrollBy(0, distance - PIXELS_ABOVE_TURN);
}

function TurnActions({ address, message }: { address: RunAddress; message: Message }): JSX.Element {
  const place = { ...address, index: message.index };
  return (
    <>
      {message.role === 'assistant' && (
        <Button
          icon="debug-rerun"
          title={TERMS.reroll}
          onClick={() => void host.execute('reroll', place)}
        >
          {message.calls.length === 0 ? 'Reroll from here' : 'Insert a reply'}
        </Button>
      )}
      <Button
        icon="code"
        title="Reveal in source"
        onClick={() => void host.execute('revealInSource', place)}
      />
    </>
  );
}

export function Conversation({
  run,
  highlights = NO_HIGHLIGHTS,
  address,
  destination,
  analysis,
  rolloutStart,
}: ConversationProps): JSX.Element {
  const suspect = analysis?.explanation?.suspects[0];
  const target = destination.index ?? suspect?.index;
  const cursor = useLabelling(
    run,
    highlights.labels,
    analysis?.findings ?? [],
    address,
    target ?? 0,
  );
  const marks = useMemo(
    () => marksOf(highlights, analysis?.findings ?? [], cursor),
    [highlights, analysis, cursor],
  );

  const [paged, setPaged] = useState<{ destination: Destination; start: number }>();
  const around =
    run.messages.length <= PAGE ? 0 : Math.max(0, (cursor?.index ?? target ?? 0) - PAGE / 2);
  const start = paged?.destination === destination ? paged.start : around;
  const end = Math.min(run.messages.length, start + PAGE);

  const root = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const selector = paged?.destination === destination ? '.turn' : '.turn.target';
    scrollToTurn(root.current?.querySelector(selector));
  }, [destination, paged, analysis === undefined]);
  useEffect(
    () =>
      root.current
        ?.querySelector('.finding.cursor, mark.cursor')
        ?.scrollIntoView({ block: 'nearest' }),
    [cursor],
  );

  const findingsByTurn = useMemo(
    () => groupBy(analysis?.findings ?? [], ({ index }) => turnOf(run, index)),
    [run, analysis],
  );
  const bannerOf = (index: number): string | undefined => {
    if (index === rolloutStart) return 'The rollout starts here';
    return suspect && turnOf(run, suspect.index) === index
      ? `Likely mistake: ${suspect.reason}`
      : undefined;
  };
  const turn = (message: Message): JSX.Element => (
    <Turn
      key={message.index}
      {...{ run, message, marks, target }}
      banner={bannerOf(message.index)}
      actions={address.rollout === undefined && <TurnActions address={address} message={message} />}
    >
      {analysis &&
        findingsByTurn.get(message.index)?.map((finding) => {
          const hasCursor =
            cursor?.finding?.message === finding.message && cursor.index === finding.index;
          return <FindingCard {...{ finding, run, address, analysis, hasCursor }} />;
        })}
      {analysis?.explanation && (
        <Advice
          explanation={analysis.explanation}
          isHere={(index) => turnOf(run, index) === message.index}
        />
      )}
    </Turn>
  );

  return (
    <div class="conversation" ref={root}>
      {start > 0 && (
        <Button
          icon="fold-up"
          onClick={() => setPaged({ destination, start: Math.max(0, start - PAGE) })}
        >
          {counted(start, 'earlier message')}
        </Button>
      )}
      {run.messages
        .slice(start, end)
        .filter(({ answers }) => !answers)
        .map(turn)}
      {end < run.messages.length && (
        <Button icon="fold-down" onClick={() => setPaged({ destination, start: end })}>
          {counted(run.messages.length - end, 'later message')}
        </Button>
      )}
      {cursor && <CursorHint cursor={cursor} ruleTitles={analysis?.ruleTitles ?? {}} />}
    </div>
  );
}
