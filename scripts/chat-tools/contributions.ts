import * as z from 'zod/v4';
import { ASSISTANT_TOOLS } from '../../src/api/assistant/registry';

/** The manifest's `languageModelTools`. VS Code takes a tool's description and schema only from there. */
export function chatToolContributions(): object[] {
  return ASSISTANT_TOOLS.map(({ name, title, description, input }) => {
    const { type, properties, required } = z.toJSONSchema(input, {
      io: 'input',
      target: 'draft-7',
    });
    return {
      name: `untold_${name}`,
      toolReferenceName: `untold_${name}`,
      displayName: title,
      userDescription: title,
      modelDescription: description,
      canBeReferencedInPrompt: true,
      icon: '$(comment-discussion)',
      tags: ['untold'],
      inputSchema: { type, properties, required },
    };
  });
}
