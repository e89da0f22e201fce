import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ToolSummary } from '../../analysis/summaries/tools';
import { KIND_MEANINGS, suggestedKind } from '../../api/display';
import { groupBy } from '../../transcript/group-by';
import { TOOL_KINDS, type ToolKind } from '../../transcript/run';
import { counted, excerpt } from '../../transcript/text';
import { Button } from '../controls';
import { host } from '../host';
import { Section } from './bars';

export const TOOL_KINDS_ID = 'tool-kinds';

function describeOrigin({ kind, source }: ToolSummary): string {
  if (!kind) return 'The calls of these got different kinds';
  if (source === 'review') return 'From the review';
  // A guess of `other` means that no kind fitted.
  return kind === 'other' ? 'Not recognised, so please choose a kind' : 'Guessed';
}

/** The tools whose kinds are guessed or come from a review, for the user to correct and confirm. */
export function ToolKinds({ tools }: { tools: readonly ToolSummary[] }): JSX.Element {
  const [corrections, setCorrections] = useState(new Map<string, ToolKind | undefined>());
  const kindOf = (tool: ToolSummary): ToolKind | undefined =>
    corrections.has(tool.name) ? corrections.get(tool.name) : suggestedKind(tool);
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
      <p class="caption" id={TOOL_KINDS_ID} tabIndex={-1}>
        {TOOL_KINDS.map((kind) => (
          <>
            <strong>{kind}</strong> {KIND_MEANINGS[kind]}.{' '}
          </>
        ))}
        <strong>undecided</strong> is not saved, so a review decides for each call.
      </p>
      {[...groupBy(tools, describeOrigin)].map(([origin, members]) => (
        <div class="tool-kinds" key={origin}>
          <h3>{origin}</h3>
          {members.map((tool) => (
            <label key={tool.name}>
              <select
                value={kindOf(tool) ?? ''}
                onChange={(event) => correct(tool.name, event.currentTarget.value)}
              >
                {TOOL_KINDS.map((kind) => (
                  <option value={kind}>{kind}</option>
                ))}
                <option value="">undecided</option>
              </select>
              <span class="data">{excerpt(tool.name)}</span>
            </label>
          ))}
        </div>
      ))}
      {chosen.length > 0 && (
        <Button icon="check" onClick={() => void host.confirmTools(chosen)}>
          Confirm {counted(chosen.length, 'tool kind')}
        </Button>
      )}
    </Section>
  );
}
