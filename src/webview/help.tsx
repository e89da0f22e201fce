import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { CATEGORIES, CATEGORY_TEXT } from '../transcript/disclosure';
import { TERMS } from '../transcript/terms';
import { Button } from './controls';
import { isShortcut } from './hooks';

const KEYS: [keys: string[], action: string][] = [
  [['F8', 'Shift+F8'], 'Go to the next or previous finding, across runs'],
  [['j', 'k'], 'Select the next or previous finding or highlight'],
  [['l', 'h'], "Select the next or previous sentence of the agent's replies"],
  [['a', 'x'], 'Accept or reject the selected finding or highlight'],
  [['1–5'], 'Highlight the selection as one of the five disclosures below'],
  [['c', 'f'], "Correct the run's cause, or whose fault it was"],
  [['n'], 'Write a note on the run'],
  [['t'], "Correct a tool's kind"],
  [['u'], 'Undo your last correction'],
];

/** A button, and the list of keys and words that it or the `?` key opens. */
export function Help(): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const open = (): void => dialog.current?.showModal();
  useEffect(() => {
    const listen = (event: KeyboardEvent): void => {
      if (event.key === '?' && isShortcut(event)) open();
    };
    addEventListener('keydown', listen);
    return () => removeEventListener('keydown', listen);
  }, []);
  return (
    <>
      <Button icon="question" title="Keys and words (?)" onClick={open} />
      <dialog class="help" ref={dialog} aria-label="Keys and words">
        <header>
          <h2>Keys in a conversation</h2>
          <Button icon="close" title="Close" onClick={() => dialog.current?.close()} />
        </header>
        <dl>
          {KEYS.map(([keys, action]) => (
            <>
              <dt>
                {keys.map((key) => (
                  <kbd>{key}</kbd>
                ))}
              </dt>
              <dd>{action}</dd>
            </>
          ))}
        </dl>
        <h2>Disclosures</h2>
        <dl>
          {CATEGORIES.map((category, position) => {
            const { title, code, meaning } = CATEGORY_TEXT[category];
            return (
              <>
                <dt>
                  <kbd>{position + 1}</kbd> <abbr class={`code ${category}`} data-code={code} />
                  {title}
                </dt>
                <dd>{meaning}</dd>
              </>
            );
          })}
        </dl>
        <h2>Words</h2>
        <dl>
          {Object.entries(TERMS).map(([term, meaning]) => (
            <>
              <dt>{term}</dt>
              <dd>{meaning}</dd>
            </>
          ))}
        </dl>
      </dialog>
    </>
  );
}
