import type { Json, JsonObject } from '../../transcript/json';
import { asText, firstOf, firstRunId, listAt, objectAt } from '../fields';
import type { Format, RunDraft, TracePiece } from '../format';
import { named } from '../not-understood';
import { withLogRecordsJoined } from '../traces/log-records';
import { CUT_OFF, describeUnreadRequest } from '../traces/payloads';
import { runOfSteps } from '../traces/run-of-steps';
import { withScores } from '../traces/scores';
import { spanOf, spansIn, type Span } from '../traces/span';
import {
  allAttributesOf,
  KEYS,
  KIND,
  kindOf,
  OTHER_KIND,
  statedKindOf,
} from '../traces/span-kinds';
import { scoresOf } from '../traces/span-scores';
import {
  firstWhole,
  modelWorkOf,
  numberedMessages,
  summaryOf,
  toolWorkOf,
} from '../traces/span-work';
import type { Step } from '../traces/step';

const KNOWN_EVENT =
  /^gen_ai\.(?:choice|\w+\.message|content\.\w+|evaluation\.result|client\.[\w.]+)$/;
const LOST_ATTRIBUTES = "span whose messages may be lost to the tracer's limit on attributes";

function unknownNamesIn(span: Span): string[] {
  const kind = statedKindOf(span);
  const isKnown =
    !(KIND in span.attributes) || OTHER_KIND.test(kind) || ['llm', 'tool', 'agent'].includes(kind);
  return [
    ...(isKnown ? [] : [named('span kind', asText(span.attributes[KIND]))]),
    ...span.events
      .filter(({ name }) => name.startsWith('gen_ai.') && !KNOWN_EVENT.test(name))
      .map(({ name }) => named('event', name)),
  ];
}

/**
 * Reports a request or an answer that the tracer's limits cut or dropped, unless another attribute
 * holds it.
 */
function lossesIn(span: Span): string[] {
  const attributes = allAttributesOf(span);
  const lossOf = (whole: string[], numbered: string[]): string[] => {
    if (firstWhole(attributes, whole) !== undefined) return [];
    if (span.lostAttributes) return [LOST_ATTRIBUTES];
    const isCutOff = firstOf(attributes, whole) !== undefined;
    return isCutOff && !numberedMessages(attributes, numbered) ? [CUT_OFF] : [];
  };
  return [
    ...new Set([
      ...lossOf(KEYS.input, KEYS.numberedInput),
      ...lossOf(KEYS.output, KEYS.numberedOutput),
    ]),
  ];
}

function stepOf(span: Span): Step {
  const kind = kindOf(span);
  const name = `${span.name} ${asText(span.attributes['gen_ai.agent.name'])}`;
  const step = { ...span, name, notUnderstood: unknownNamesIn(span) };
  if (kind === 'tool') return { ...step, tool: toolWorkOf(span) };
  if (kind !== undefined) step.notUnderstood.push(...lossesIn(span));
  if (kind !== 'model') return { ...step, ...summaryOf(span, kind === 'agent') };
  const model = modelWorkOf(span);
  step.notUnderstood.push(
    ...describeUnreadRequest(firstOf(span.attributes, KEYS.input), model.input),
  );
  return { ...step, model };
}

function read(record: Json): RunDraft {
  const spans = withLogRecordsJoined(listAt(record).map(objectAt).map(spanOf));
  const sessions = spans.map(({ attributes }) => firstOf(attributes, KEYS.session));
  const work = spans.find((span) => kindOf(span) !== undefined);
  return {
    ...withScores(runOfSteps(spans.map(stepOf)), spans.flatMap(scoresOf)),
    id: firstRunId([...sessions, work?.trace]),
  };
}

function pieceOf(value: JsonObject): TracePiece {
  const span = spanOf(value);
  const session = asText(firstOf(span.attributes, KEYS.session)) || undefined;
  const [score] = scoresOf(span);
  const kind = kindOf(span);
  // A score that is given later comes on a span of its own, which links to the one that it grades.
  const trace = (score && !kind ? span.linkedTrace : undefined) ?? span.trace;
  if (trace === '' && span.isLogRecord && kind)
    return { trace, session: undefined, isAgentWork: false, description: 'log record', value };
  const description = score ? named('score', score.name) : unknownNamesIn(span)[0];
  return { trace, session, isAgentWork: kind !== undefined, description, value };
}

function piecesOf(record: Json): TracePiece[] {
  return spansIn(record).map(pieceOf);
}

const spanFormat = { piecesOf, reader: () => read };

const openInference: Format = {
  ...spanFormat,
  name: 'openinference',
  recognises: (records) => spansIn(records).some((span) => KIND in spanOf(span).attributes),
};

const otelGenAi: Format = {
  ...spanFormat,
  name: 'otel-genai',
  recognises: (records) =>
    spansIn(records).some((span) =>
      firstOf(span, ['attributes', 'tags', 'span_attributes', 'eventName']),
    ),
};

export const SPAN_FORMATS: readonly Format[] = [openInference, otelGenAi];
