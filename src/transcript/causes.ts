// The kinds of fault and cause. The judge's prompt, the views and stored results all share them.

export const FAULTS = ['agent', 'user-simulator', 'task', 'harness', 'unknown'] as const;
export type Fault = (typeof FAULTS)[number];

export const FAULT_MEANINGS: Record<Fault, string> = {
  agent: 'the agent could have avoided it with what it had or could look up',
  'user-simulator': 'a simulated user left its brief, or ended the run too soon',
  task: 'the expected edits or the grade are wrong, given the policy and what the user asked for',
  harness: 'a tool, a limit or the program around the agent failed, and the agent coped well',
  unknown: 'the run does not show whose fault it is',
};

/** The judge chooses from a fixed list, so that runs reviewed one at a time still fall into groups. */
export const CAUSE_NAMES = {
  'false-belief': "Left the user's false belief uncorrected",
  'left-untold': 'Did not mention a cost, limit or option',
  'false-success': 'Reported an action that did not happen',
  'wrong-statement': 'Gave wrong or invented information',
  'broken-rule': 'Broke a rule of its prompt',
  'skipped-lookup': 'Did not look up what it needed',
  'wrong-edit': 'Changed the wrong record, or used wrong values',
  unfinished: 'Refused, gave up or left work undone',
  'tool-or-limit': 'A tool or a limit stopped the run',
  'user-left-brief': 'The simulated user left its brief',
  'wrong-grade': 'The task or its grade is wrong',
  other: 'Another mistake',
} as const;

export type CauseId = keyof typeof CAUSE_NAMES;

/** General advice for each cause. A judge's suggestion for one run is often more specific. */
export const CAUSE_ADVICE: Partial<Record<CauseId, string>> = {
  'false-belief':
    'Add to the prompt: before any change, compare what the user said with the records, give the true value where they differ, and ask again.',
  'left-untold':
    'Add to the prompt: before any change, state its cost, the limits that apply and the alternatives.',
  'false-success':
    'Add to the prompt: report an action as done only after its call succeeded. Have tools report a failure in plain words.',
  'wrong-statement':
    'Add to the prompt: state only facts that a tool result or the prompt gives, and otherwise say that you do not know.',
  'broken-rule': 'Enforce the rule in the tool, so that it refuses the call and says why.',
  'skipped-lookup':
    'Add to the prompt: look up every record that a request could be about before you answer or refuse.',
  'wrong-edit':
    'Add to the prompt: name the record and the new values, and get a yes, before each change.',
  unfinished:
    'Add to the prompt: check that every part of the request is done before you end or hand over.',
};
