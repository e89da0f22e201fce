import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Severity } from '../rules/rule';
import { FAULT_MEANINGS, type Fault } from '../transcript/causes';
import type { Outcome } from '../transcript/run';

export function Icon({ name, label }: { name: string; label?: string }): JSX.Element {
  const meaning =
    label === undefined
      ? { 'aria-hidden': true }
      : { role: 'img' as const, 'aria-label': label, title: label };
  return <span class={`codicon codicon-${name}`} {...meaning} />;
}

interface ButtonProps {
  icon?: string;
  title?: string;
  isPrimary?: boolean;
  onClick: () => void;
  children?: ComponentChildren;
}

export function Button({ icon, title, isPrimary, onClick, children }: ButtonProps): JSX.Element {
  return (
    <button
      class={isPrimary ? 'button primary' : 'button'}
      title={title}
      aria-label={children ? undefined : title}
      onClick={onClick}
    >
      {icon !== undefined && <Icon name={icon} />}
      {children}
    </button>
  );
}

export function Link({
  title,
  onClick,
  children,
}: Omit<ButtonProps, 'icon' | 'isPrimary'>): JSX.Element {
  return (
    <button class="link" title={title} onClick={onClick}>
      {children}
    </button>
  );
}

export function Notice({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <div class="notice" role="status">
      <Icon name="warning" />
      <div>{children}</div>
    </div>
  );
}

const OUTCOME_ICONS: Record<Outcome, string> = {
  passed: 'pass',
  failed: 'error',
  crashed: 'debug-disconnect',
  ungraded: 'circle-large-outline',
};

export function OutcomeIcon({ outcome }: { outcome: Outcome }): JSX.Element {
  return (
    <span class={`outcome ${outcome}`}>
      <Icon name={OUTCOME_ICONS[outcome]} label={outcome} />
    </span>
  );
}

export function SeverityIcon({ severity }: { severity: Severity }): JSX.Element {
  return (
    <span class={`severity ${severity}`}>
      <Icon name={severity} label={severity} />
    </span>
  );
}

export function FaultTag({ fault }: { fault: Fault }): JSX.Element {
  return (
    <span class="tag" title={`Whose fault: ${FAULT_MEANINGS[fault]}`}>
      fault: {fault.replace('-', ' ')}
    </span>
  );
}

interface FoldProps {
  class: string;
  summary: ComponentChildren;
  /** Opens the fold whenever it becomes true. */
  isWanted?: boolean;
  /** The content is a function, so that it is not rendered while the fold is closed. */
  children: () => ComponentChildren;
}

export function Fold({ class: name, summary, isWanted = false, children }: FoldProps): JSX.Element {
  const [isOpen, setOpen] = useState(isWanted);
  useEffect(() => setOpen((was) => was || isWanted), [isWanted]);
  return (
    <details
      class={`fold ${name}`}
      open={isOpen}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary>
        <Icon name={isOpen ? 'chevron-down' : 'chevron-right'} />
        {summary}
      </summary>
      {isOpen && <div class="fold-body">{children()}</div>}
    </details>
  );
}
