import type { ComponentChildren, JSX } from 'preact';
import { TERMS } from '../transcript/terms';

interface TermProps {
  name: keyof typeof TERMS;
  /** The text to show, if it differs from `name`. */
  children?: ComponentChildren;
}

export function Term({ name, children }: TermProps): JSX.Element {
  return (
    <span class="term" title={TERMS[name]}>
      {children ?? name}
    </span>
  );
}
