import type { ComponentChildren, JSX } from 'preact';
import { ownReasoning } from '../../transcript/reasoning';
import { bodyOf, isReply, type Message } from '../../transcript/run';
import { excerpt } from '../../transcript/text';
import { Fold, Icon } from '../controls';
import { JsonTree } from '../text/json-tree';
import { Markdown } from '../text/markdown';
import { useIsSought, type Mark } from '../text/marks';

interface AsideProps {
  icon: string;
  title: string;
  text: string;
  isWanted?: boolean;
  isSearched?: boolean;
  children?: ComponentChildren;
}

/** Text that the other party never saw. */
function Aside({
  icon,
  title,
  text,
  isWanted,
  isSearched = true,
  children,
}: AsideProps): JSX.Element {
  const isSought = useIsSought(text);
  const summary = (
    <>
      <Icon name={icon} />
      <span class="name">{title}</span>
      <span class="preview">{excerpt(text.slice(0, 400), 200)}</span>
    </>
  );
  return (
    <Fold class="aside" summary={summary} isWanted={isWanted === true || (isSought && isSearched)}>
      {() => children ?? <Markdown text={text} />}
    </Fold>
  );
}

export interface MessageViewProps {
  message: Message;
  marks: readonly Mark[];
  isTarget: boolean;
}

/** A message's own text. Its calls are shown after it. */
export function MessageView({ message, marks, isTarget }: MessageViewProps): JSX.Element {
  const { role, bodyStart, delivered } = message;
  const body = bodyOf(message);
  const props = { text: body, offset: bodyStart, marks };
  if (role === 'system')
    return (
      <Aside
        icon="law"
        title={message.index === 0 ? 'System prompt' : 'System'}
        text={body}
        isWanted={isTarget}
        isSearched={false}
      />
    );
  if (role === 'tool') {
    return (
      <Aside
        icon="question"
        title="Tool result with no matching call"
        text={body}
        isWanted={isTarget}
      >
        <JsonTree {...props} />
      </Aside>
    );
  }

  const reasoning = ownReasoning(message);
  const isEmpty = body.trim() === '';
  return (
    <>
      {reasoning !== '' && (
        <Aside icon="lightbulb" title="Reasoning" text={reasoning} isWanted={isTarget && isEmpty} />
      )}
      {!delivered && !isEmpty && (
        <Aside
          icon="eye-closed"
          title={
            message.isOutsideConversation
              ? 'Not part of the conversation'
              : `Not shown to the ${role === 'user' ? 'agent' : 'user'}`
          }
          text={body}
          isWanted={isTarget}
        >
          <Markdown {...props} />
        </Aside>
      )}
      {isEmpty && reasoning === '' && message.calls.length === 0 && (
        <p class="muted">An empty message</p>
      )}
      {delivered && (
        <div class={`speech ${role}`}>
          <div class="speaker">{isReply(message) ? 'Agent' : 'User'}</div>
          <Markdown {...props} />
        </div>
      )}
    </>
  );
}
