const MASKED =
  'the e-mail addresses, phone numbers, card numbers, birth dates and secrets that Untold recognises';
const NOT_MASKED = 'names, postal addresses and other details are not masked';

/** What a user is told about personal data before anything is sent to a model. */
export function describeMasking(isOn: boolean): string {
  if (!isOn) return 'Masking is off, so personal data and secrets are sent as the log has them.';
  return `The judge gets placeholders for ${MASKED}; ${NOT_MASKED}, and a reroll's agent and simulated user get the real values, which they need.`;
}

export const REPORT_NOTICE = `Placeholders in square brackets stand for ${MASKED}; ${NOT_MASKED}.`;

/** What a user is told about personal data before a coding assistant reads a log. */
export function describeAssistantMasking(isOn: boolean): string {
  return isOn ? `It gets placeholders for ${MASKED}; ${NOT_MASKED}.` : describeMasking(false);
}

/** What a user is told about a file that they are likely to commit. */
export function describeMadeUpValues(isOn: boolean): string {
  if (!isOn)
    return 'Masking is off, so the file holds personal data and secrets as the log has them.';
  return `Made-up values stand for ${MASKED}; ${NOT_MASKED}, unless "mask" in untold.config.json names them. Read the file before you commit it.`;
}
