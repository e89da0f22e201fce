import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { counted } from '../../transcript/text';
import { Link } from '../controls';
import { useHighlighter, type Mark } from './marks';

const SHOWN_AT_FIRST = 20_000;

export interface TextProps {
  text: string;
  /** Where `text` starts in the message that the marks refer to. */
  offset?: number;
  marks?: readonly Mark[];
}

export function PlainText({ text, offset = 0, marks = [] }: TextProps): JSX.Element {
  const [limit, setLimit] = useState(SHOWN_AT_FIRST);
  const highlighter = useHighlighter(marks);
  return (
    <div class="plain-text">
      {highlighter.draw(text.slice(0, limit), (position) => offset + position)}
      {text.length > limit && (
        <Link onClick={() => setLimit(limit * 10)}>
          {' '}
          Show more ({counted(text.length - limit, 'character')} left)
        </Link>
      )}
    </div>
  );
}
