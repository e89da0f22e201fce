import type { Budget } from '../models/budget';
import type { ChatMessage, SampleRequest, Usage } from '../models/chat-model';
import { describeEstimate } from '../models/cost';

/** What a command is about to ask of models. A front end shows it, and has the user agree. */
export interface Proposal {
  /** The work that is left, such as "6 rollouts". */
  work: string;
  estimate: Usage;
  /** One line for each role, which names its model. */
  models: string[];
  /** Sentences that say what the requests hold. */
  contents: string[];
  /** The first requests of the work. Making them sends nothing and starts no program. */
  samples(): Promise<SampleRequest[]>;
}

/** All that the user should know before agreeing, as lines. */
export function describeProposal(proposal: Proposal, budget: Budget): string[] {
  const { work, estimate, models, contents } = proposal;
  const limits = budget.describeLimits();
  return [
    `${work}, ${describeEstimate(estimate, budget.limits.prices)}.`,
    ...models,
    ...contents,
    ['A reasoning model will use more than the estimate.', limits].filter(Boolean).join(' '),
  ];
}

function showMessage(message: ChatMessage): string {
  const calls = message.role === 'assistant' ? message.calls : [];
  const lines = calls.map(({ name, argumentsText }) => `calls ${name} ${argumentsText}`);
  return [`--- ${message.role} ---`, message.text, ...lines].filter(Boolean).join('\n');
}

/** The whole of a request, laid out for reading. */
export function showRequest({ model, request }: SampleRequest): string {
  const { messages, tools = [], answerSchema } = request;
  const schemas = tools.map(({ name, description, parameters }) =>
    JSON.stringify({ name, description, parameters }),
  );
  return [
    `=== A request to ${model} ===`,
    ...messages.map(showMessage),
    ...(schemas.length > 0 ? [`--- tools ---\n${schemas.join('\n')}`] : []),
    ...(answerSchema ? [`--- schema of the answer ---\n${JSON.stringify(answerSchema)}`] : []),
  ].join('\n\n');
}
