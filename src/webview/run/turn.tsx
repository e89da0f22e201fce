import type { ComponentChildren, JSX } from 'preact';
import { firstEdit } from '../../transcript/edits';
import type { Message, Run } from '../../transcript/run';
import type { Mark } from '../text/marks';
import { CallView } from './call-view';
import { MessageView } from './message-view';

interface TurnProps {
  run: Run;
  message: Message;
  marks: ReadonlyMap<number, Mark[]>;
  /** The message that was asked for, which may be a result of this one's calls. */
  target?: number | undefined;
  banner?: string | undefined;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

/** A result is shown inside its call, so this is the turn in which a message appears. */
export function turnOf(run: Run, index: number): number {
  return run.messages[index]?.answers?.index ?? index;
}

/** One message, with its calls and their results. */
export function Turn({
  run,
  message,
  marks,
  target,
  banner,
  actions,
  children,
}: TurnProps): JSX.Element {
  const { index } = message;
  const isTarget = target !== undefined && turnOf(run, target) === index;
  return (
    <>
      {banner !== undefined && <p class="banner">{banner}</p>}
      <div class={isTarget ? 'turn target' : 'turn'} data-index={index}>
        {actions && <div class="turn-actions">{actions}</div>}
        <MessageView message={message} marks={marks.get(index) ?? []} isTarget={index === target} />
        {message.calls.map((call) => (
          <CallView
            call={call}
            result={call.result && run.messages[call.result.index]}
            resultMarks={marks.get(call.result?.index ?? -1) ?? []}
            isFirstEdit={call === firstEdit(run)}
            isTarget={target !== undefined && [index, call.result?.index].includes(target)}
          />
        ))}
        {children}
      </div>
    </>
  );
}
