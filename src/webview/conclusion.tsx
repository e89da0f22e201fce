import type { JSX } from 'preact';
import type { Conclusion } from '../reroll/conclusion';
import { excerpt } from '../transcript/text';

export function ConclusionView({ conclusion }: { conclusion: Conclusion }): JSX.Element {
  const { headline, mistake, notes, setting } = conclusion;
  return (
    <div class="conclusion">
      <h2>{headline}</h2>
      {mistake !== undefined && <p class="muted">The mistake: {excerpt(mistake, 600)}</p>}
      {notes.length > 0 && (
        <ul>
          {notes.map((note) => (
            <li>{note}</li>
          ))}
        </ul>
      )}
      <p class="caption">{setting}</p>
    </div>
  );
}
