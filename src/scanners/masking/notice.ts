/** What a user is told about personal data before anything is sent to a model. */
export function describeMasking(isOn: boolean): string {
  if (!isOn) return 'Masking is off, so personal data and secrets are sent as the log has them.';
  return (
    'The judge gets placeholders for the e-mail addresses, phone numbers, card numbers, birth dates and secrets that Untold recognises; ' +
    "names, postal addresses and other details are not masked, and a reroll's agent and simulated user get the real values, which they need."
  );
}
