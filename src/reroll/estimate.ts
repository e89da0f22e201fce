import { costOf, type Prices } from '../models/budget';
import { addUsage, estimateTokens, NO_USAGE, type Usage } from '../models/chat-model';
import { ASSUMED, smallestDetectable } from '../stats/clustered';
import { firstEdit } from '../transcript/edits';
import type { Run } from '../transcript/run';
import { counted, percent } from '../transcript/text';
import type { RolloutContext } from './play';

/** What a rollout would use if it went as the log did: to its end, or to the edit where it cannot be graded. */
export function expectedUsage(source: Run, at: number, { environment }: RolloutContext): Usage {
  const edit = firstEdit(source)?.index ?? Infinity;
  const end = environment.basis === 'attempt' && edit > at ? edit + 1 : Infinity;
  let context = source.messages[0]?.role === 'system' ? 0 : estimateTokens(source.policy ?? '');
  let usage = NO_USAGE;
  for (const { index, role, text, calls } of source.messages.slice(0, end)) {
    const size = estimateTokens([text, calls.map((call) => call.argumentsText)]);
    if (index > at && role !== 'tool')
      usage = addUsage(usage, { requests: 1, inputTokens: context, outputTokens: size });
    context += size;
  }
  return usage.requests > 0 ? usage : { requests: 1, inputTokens: context, outputTokens: 0 };
}

export function describeEstimate(usages: readonly Usage[], prices: Prices | undefined): string {
  const usage = usages.reduce(addUsage, NO_USAGE);
  const tokens = Number((usage.inputTokens + usage.outputTokens).toPrecision(2));
  const cost = prices ? `, costing about ${costOf(usage, prices).toFixed(2)}` : '';
  return `${counted(usages.length, 'rollout')}, about ${counted(usage.requests, 'request')} and ${counted(tokens, 'token')}${cost}`;
}

export function describePower(rolloutsPerArm: number, tasks: number): string {
  const gain = smallestDetectable(rolloutsPerArm, tasks);
  if (gain === null)
    return `With ${counted(tasks, 'task')}, no difference could be told from chance.`;
  return `The smallest detectable gain is about ${Math.round(100 * gain)} points, from a rate of ${percent(ASSUMED.controlRate)}.`;
}
