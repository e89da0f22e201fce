import { useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../transcript/text';
import { vscode } from './host';

export interface Loaded<Value> {
  value?: Value;
  error?: string;
}

/**
 * Asks the extension for something. A new `subject` clears the answer at once; a new `revision`
 * keeps the old one on screen until the next arrives. Changes that come while an answer is awaited
 * lead to one further request, so that a stream of changes cannot swamp the extension.
 */
export function useLoaded<Value>(
  load: () => Promise<Value>,
  subject: string,
  revision: unknown,
): Loaded<Value> {
  const [state, setState] = useState<Loaded<Value> & { subject?: string }>({});
  const lastRequest = useRef(Promise.resolve());
  useEffect(() => {
    let isLatest = true;
    lastRequest.current = lastRequest.current.then(async () => {
      try {
        if (isLatest) setState({ value: await load(), subject });
      } catch (error) {
        if (isLatest) setState({ error: messageOf(error), subject });
      }
    });
    return () => {
      isLatest = false;
    };
  }, [subject, revision]);
  return state.subject === subject ? state : {};
}

/** State that outlives a switch of tabs and a reload of the window. */
export function usePersistentState<Value>(
  name: string,
  initial: Value,
): [Value, (value: Value) => void] {
  const [value, setValue] = useState(
    () => (vscode.getState()?.[name] as Value | undefined) ?? initial,
  );
  const keep = (next: Value): void => {
    vscode.setState({ ...vscode.getState(), [name]: next });
    setValue(next);
  };
  return [value, keep];
}

/** Whether a key press is meant for the view, and not for a text box, a dialog or VS Code. */
export function isShortcut({ target, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  const isTaken = target instanceof Element && target.closest('input, select, dialog') !== null;
  return !isTaken && !ctrlKey && !metaKey && !altKey;
}
