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
  /** The message to open, which may be the result of one of this message's calls. */
  target?: number | undefined;
  banner?: string | undefined;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

/** The index of the turn that shows a message. A result is shown in the turn of its call. */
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
