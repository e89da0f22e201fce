import type { JSX } from 'preact';
import type { Finding } from '../../rules/rule';
import type { Message, Run } from '../../transcript/run';
import { turnOf } from './turn';

/** Past this many turns, only edits and findings get a tick. */
const MOST_TICKS = 200;

export function kindOf({ calls, role, delivered }: Message): string {
  if (calls.some(({ kind }) => kind === 'edit')) return 'edit';
  if (calls.length > 0 || !delivered) return calls[0]?.kind === 'read' ? 'read' : 'other';
  return role === 'user' ? 'user' : 'reply';
}

interface TimelineProps {
  run: Run;
  findings: readonly Finding[];
  onChoose: (index: number) => void;
}

export function Timeline({ run, findings, onChoose }: TimelineProps): JSX.Element {
  const flagged = new Set(findings.map(({ index }) => turnOf(run, index)));
  const turns = run.messages.filter(({ answers, role }) => !answers && role !== 'system');
  const notable = turns.filter(
    (message) => flagged.has(message.index) || kindOf(message) === 'edit',
  );
  return (
    <div class="timeline" role="group" aria-label="Timeline">
      {(turns.length > MOST_TICKS ? notable.slice(0, MOST_TICKS) : turns).map((message) => {
        const { index, calls } = message;
        const label = `Message ${index}: ${kindOf(message)} ${calls[0]?.name ?? ''}${flagged.has(index) ? ', with a finding' : ''}`;
        return (
          <button
            class={`tick ${kindOf(message)}${flagged.has(index) ? ' flagged' : ''}`}
            title={label}
            aria-label={label}
            tabIndex={-1}
            onClick={() => onChoose(index)}
          />
        );
      })}
    </div>
  );
}
