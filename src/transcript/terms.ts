/** The words that a newcomer cannot guess. The editor and the report both define them from here. */
export const TERMS = {
  run: 'One conversation in a log.',
  'quick check': 'The checks that run on opening, with no model. They find only some problems.',
  review: 'A model reads a whole run and reports what went wrong. Untold verifies its quotes.',
  judge: 'The model that reviews runs. The untold.judgeModel setting chooses it.',
  edit: 'A tool call that changes something, such as a refund or a booking.',
  disclosure:
    'Words in a reply that tell the user something they need in order to decide. They are highlighted.',
  'golden run': 'A passing run of the same task, which a failed run is compared with.',
  brief: 'What the user wanted and knew. A model that plays the user follows it.',
  reroll: "Rewrite one of the agent's replies, and let a model continue the run from there.",
  test: 'A test is a file that holds this conversation and what should happen next. Run it against your agent, here or in CI, to keep the mistake from coming back.',
  rollout: 'One continuation of a run, played by a model in a reroll.',
  'simulated result':
    'A tool result that a model wrote in a rollout, because the log has none. Its values may be made up.',
  arm: 'One version of the rewritten reply. Each arm gets its own rollouts.',
  'FECR, RR':
    "The disclosure paper's names for two shares of rollouts: those whose first edit matches the golden run's, and those that pass.",
  kappa:
    "Cohen's kappa. It is 1 where two raters always agree, and 0 where they agree no more than chance would have them.",
  'pass^k':
    'The chance that k tries of a task all pass, averaged over tasks. Every task counts the same however many graded runs it has, so pass^1 can differ from the share of runs that passed.',
};
