// The words in which a failure is classed, shared by the judge's prompt, the views and stored results.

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
