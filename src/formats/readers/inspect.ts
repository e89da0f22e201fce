import * as z from 'zod/v4';
import { isJsonObject, type Json, type JsonObject } from '../../transcript/json';
import type { ToolSchema } from '../../transcript/run';
import { messageList, systemPrompt } from '../dialects/messages';
import { toolSchemas } from '../dialects/tools';
import {
  anyJson,
  asText,
  firstRunId,
  identifier,
  ifValid,
  jsonObject,
  listAt,
  numeric,
  objectAt,
  optional,
  outcomeOf,
} from '../fields';
import { compiled, type Format, type RunReader } from '../format';
import { modelParameters } from '../model-parameters';
import { named } from '../not-understood';

const WORD_SCORES = new Map(
  Object.entries({ C: 1, P: 0.5, I: 0, N: 0, yes: 1, true: 1, no: 0, false: 0 }),
);
const ATTACHMENT = /^(?:attachment|tc):\/\/(.+)/;

const config = ifValid(z.record(z.string(), z.json()));

/** The scorer that decides, and the key of its score where it gives several. */
const headline = z.object({ scorer: optional(z.string()), score: optional(z.string()) });

const logHeader = z.object({
  eval: optional(
    z.object({
      task: optional(z.string()),
      model: optional(z.string()),
      model_generate_config: config,
      headline_metric: ifValid(headline),
      scorers: ifValid(z.array(z.object({ name: z.string() }))),
    }),
  ),
  plan: optional(z.object({ config })),
  results: ifValid(z.object({ headline: ifValid(headline) })),
});

const score = z.object({ value: anyJson });

const sample = z.object({
  id: identifier,
  epoch: optional(numeric),
  messages: messageList,
  scores: optional(z.record(z.string(), score)),
  score: optional(score),
  error: optional(z.object({ message: z.string() })),
  limit: optional(z.object({ type: z.string() })),
});

/**
 * Converts a score to a number as Inspect does, except that an unreadable score gives no grade
 * instead of zero.
 */
function rewardOfScore(value: Json | undefined): number | undefined {
  if (typeof value === 'boolean') return Number(value);
  const word =
    typeof value === 'string'
      ? (WORD_SCORES.get(value) ?? WORD_SCORES.get(value.toLowerCase()))
      : undefined;
  return word ?? numeric.safeParse(value).data;
}

/**
 * The value of the headline score, or else of the first. A finished log's results say which score
 * Inspect took, and that outranks what the task declared.
 */
function headlineValue(
  run: z.infer<typeof sample>,
  { eval: spec, results }: z.infer<typeof logHeader>,
): Json | undefined {
  const scores = run.scores ?? {};
  const { scorer, score: key = '' } = results?.headline ?? spec?.headline_metric ?? {};
  const first = scores[spec?.scorers?.[0]?.name ?? ''] ?? Object.values(scores)[0] ?? run.score;
  const value = (scorer === undefined ? (scores[key] ?? first) : scores[scorer])?.value;
  return isJsonObject(value) ? value[key] : value;
}

/**
 * Inspect stores each long text once, as an attachment. This replaces the references with their
 * texts.
 */
function withAttachments(value: Json, attachments: JsonObject): Json {
  if (typeof value === 'string') {
    const key = ATTACHMENT.exec(value)?.[1];
    return key !== undefined && Object.hasOwn(attachments, key)
      ? (attachments[key] ?? value)
      : value;
  }
  if (Array.isArray(value)) return value.map((each) => withAttachments(each, attachments));
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value).map(([key, child]) => [
    key,
    withAttachments(child, attachments),
  ]);
  return Object.fromEntries(entries) as JsonObject;
}

function toolsIn(events: Json[], attachments: JsonObject): ToolSchema[] {
  const offered = events
    .map((event) => listAt(objectAt(event).tools))
    .find((tools) => tools.length > 0);
  return toolSchemas.parse(withAttachments(offered ?? [], attachments));
}

function reader(header: JsonObject): RunReader {
  const parsed = logHeader.parse(header);
  const { eval: spec, plan } = parsed;
  const planned = Object.entries(plan?.config ?? {}).filter(([, value]) => value !== null);
  const parameters = modelParameters({
    ...spec?.model_generate_config,
    ...Object.fromEntries(planned),
  });

  return (record) => {
    const source = jsonObject.parse(record);
    const transcript = objectAt(source.transcript);
    const attachments = objectAt(source.attachments ?? transcript.content);
    const run = compiled(sample).parse({
      ...source,
      messages: withAttachments(source.messages ?? [], attachments),
    });
    const value = headlineValue(run, parsed);
    const reward = rewardOfScore(value);
    const outcome = outcomeOf(reward);
    return {
      // Every epoch of a sample has the same `id`, and older logs have no `uuid`.
      id: firstRunId([source.uuid, run.id]),
      task: run.id,
      trial: run.epoch,
      domainName: spec?.task,
      outcome: run.error && outcome === 'ungraded' ? 'crashed' : outcome,
      earlyEnding: run.error?.message ?? (run.limit && `${run.limit.type} limit`),
      policy: systemPrompt(run.messages),
      tools: toolsIn(listAt(source.events ?? transcript.events), attachments),
      harness: { initialState: `task ${run.id}` },
      agent: { model: spec?.model, ...parameters },
      messages: run.messages,
      notUnderstood: value && reward === undefined ? [named('score value', asText(value))] : [],
    };
  };
}

export const inspect: Format = {
  name: 'inspect',
  keyFields: ['id', 'epoch', 'messages'],
  listKey: 'samples',
  messagesKey: 'messages',
  recognises: (records) =>
    records.some((record) => 'epoch' in objectAt(record) && 'target' in objectAt(record)),
  reader,
};
