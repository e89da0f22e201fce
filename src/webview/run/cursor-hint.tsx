import type { JSX } from 'preact';
import { CATEGORY_TEXT } from '../../transcript/disclosure';
import type { Cursor } from './use-labelling';

interface CursorHintProps {
  cursor: Cursor;
  ruleTitles: Record<string, string>;
}

/** Names what the labelling keys would act on, since one sentence can hold several things. */
export function CursorHint({
  cursor: { finding, category },
  ruleTitles,
}: CursorHintProps): JSX.Element {
  const name = category
    ? CATEGORY_TEXT[category].title
    : finding && (ruleTitles[finding.rule] ?? finding.rule);
  return (
    <p class="cursor-hint" role="status">
      {name === undefined ? (
        <>
          Selected sentence. <kbd>1</kbd> to <kbd>5</kbd> highlight it.
        </>
      ) : (
        <>
          Selected {category ? 'highlight' : 'finding'}: <strong>{name}</strong>. <kbd>a</kbd>{' '}
          accepts it, and <kbd>x</kbd> rejects it.
        </>
      )}
    </p>
  );
}
