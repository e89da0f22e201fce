import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { KIND_MEANINGS, KIND_SOURCE_TEXT, type ToolSummary } from '../../study/figures/tools';
import { TOOL_KINDS, type ToolKind } from '../../transcript/run';
import { counted, excerpt } from '../../transcript/text';
import { Button } from '../controls';
import { host } from '../host';
import { Section } from './bars';

export const TOOL_KINDS_ID = 'tool-kinds';

function describeOrigin({ kind, kinds, source }: ToolSummary): string {
  if (!kind) return `calls differ: ${kinds.join(', ')}`;
  // A tool is guessed to be `other` when nothing speaks for any kind.
  return source === 'guess' && kind === 'other'
    ? 'not recognised: please check'
    : KIND_SOURCE_TEXT[source];
}

/** The tools whose kinds are guessed or come from a review, for the user to correct and confirm. */
export function ToolKinds({ tools }: { tools: readonly ToolSummary[] }): JSX.Element {
  const [corrections, setCorrections] = useState(new Map<string, ToolKind | undefined>());
  const kindOf = ({ name, kind }: ToolSummary): ToolKind | undefined =>
    corrections.has(name) ? corrections.get(name) : kind;
  const correct = (name: string, value: string): void => {
    const kind = TOOL_KINDS.find((each) => each === value);
    setCorrections(new Map(corrections).set(name, kind));
  };
  const chosen = tools.flatMap((tool): [string, ToolKind][] => {
    const kind = kindOf(tool);
    return kind ? [[tool.name, kind]] : [];
  });
  return (
    <Section
      title="Tool kinds to confirm"
      note="Several checks need to know which tools change something. Correct any that are wrong, then confirm once. That saves them in untold.config.json, where they outrank any review."
      isWide
    >
      <div class="tool-kinds" id={TOOL_KINDS_ID} tabIndex={-1}>
        {tools.map((tool) => (
          <label key={tool.name}>
            <span>
              <span class="data">{excerpt(tool.name)}</span>
              <span class="caption">{describeOrigin(tool)}</span>
            </span>
            <select
              value={kindOf(tool) ?? ''}
              onChange={(event) => correct(tool.name, event.currentTarget.value)}
            >
              {TOOL_KINDS.map((kind) => (
                <option value={kind}>{kind}</option>
              ))}
              <option value="">varies</option>
            </select>
          </label>
        ))}
      </div>
      <p class="caption">
        {TOOL_KINDS.map((kind) => (
          <>
            <strong>{kind}</strong> {KIND_MEANINGS[kind]}.{' '}
          </>
        ))}
        <strong>varies</strong> is not saved, so a review decides for each call.
      </p>
      {chosen.length > 0 && (
        <Button icon="check" onClick={() => void host.confirmTools(chosen)}>
          Confirm {counted(chosen.length, 'tool kind')}
        </Button>
      )}
    </Section>
  );
}
