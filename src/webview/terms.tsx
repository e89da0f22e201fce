import type { ComponentChildren, JSX } from 'preact';
import { TERMS } from '../transcript/terms';

interface TermProps {
  name: keyof typeof TERMS;
  /** The word as it reads in its sentence, if not as it is named. */
  children?: ComponentChildren;
}

export function Term({ name, children }: TermProps): JSX.Element {
  return (
    <span class="term" title={TERMS[name]}>
      {children ?? name}
    </span>
  );
}
