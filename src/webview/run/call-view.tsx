import type { JSX } from 'preact';
import { describeKind, KIND_MEANINGS } from '../../api/display';
import { bodyOf, type Message, type ToolCall, type ToolKind } from '../../transcript/run';
import { TERMS } from '../../transcript/terms';
import { excerpt } from '../../transcript/text';
import { Fold, Icon } from '../controls';
import { JsonTree, preview } from '../text/json-tree';
import type { Mark } from '../text/marks';

const ICONS: Record<ToolKind, string> = {
  read: 'search',
  edit: 'edit',
  think: 'lightbulb',
  handoff: 'person',
  other: 'tools',
};

export interface CallViewProps {
  call: ToolCall;
  result: Message | undefined;
  resultMarks: readonly Mark[];
  isFirstEdit: boolean;
  isTarget: boolean;
}

/** If a call has one string argument, only its value is shown, so that it fits a narrow column. */
function gistOf({ arguments: values = {}, argumentsText }: ToolCall): string {
  const [only, ...others] = Object.values(values);
  return typeof only === 'string' && others.length === 0 ? only : argumentsText;
}

function captionOf(result: Message | undefined): string {
  if (!result) return 'No result';
  return `${result.isSimulated ? 'Result written by a model' : 'Result'}, message ${result.index}`;
}

export function CallView({
  call,
  result,
  resultMarks,
  isFirstEdit,
  isTarget,
}: CallViewProps): JSX.Element {
  const isRejected = call.result?.rejected ?? false;
  const summary = (
    <>
      <Icon name={ICONS[call.kind]} />
      <span class="name">{excerpt(call.name)}</span>
      <span
        class={`tag ${call.kind}`}
        title={`This call ${KIND_MEANINGS[call.kind]}.${call.kindIsGuess ? ' That is a guess, which you can confirm in the overview.' : ''}`}
      >
        {isFirstEdit && 'first '}
        {describeKind(call)}
      </span>
      {call.by === 'user' && <span class="tag">by the user</span>}
      {result?.isSimulated && (
        <span class="tag simulated" title={TERMS['simulated result']}>
          simulated
        </span>
      )}
      {isRejected && <span class="tag rejected">{call.kind === 'edit' ? 'failed' : 'error'}</span>}
      <span class="preview">{preview(isRejected && result ? bodyOf(result) : gistOf(call))}</span>
    </>
  );
  return (
    <Fold class={isFirstEdit ? 'call first-edit' : 'call'} summary={summary} isWanted={isTarget}>
      {() => (
        <>
          <p class="caption">Arguments</p>
          <JsonTree text={call.argumentsText} />
          <p class="caption">{captionOf(result)}</p>
          {result && (
            <JsonTree text={bodyOf(result)} offset={result.bodyStart} marks={resultMarks} />
          )}
        </>
      )}
    </Fold>
  );
}
