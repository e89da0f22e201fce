import { isJsonObject, type Json, type JsonObject } from '../../transcript/json';
import { asText, firstOf, listAt, objectAt, unquoted } from '../fields';
import { millisecondsOf, type Step } from './step';

// OTLP, Tempo, Jaeger, Phoenix and the SDKs' own exporters each spell a span their own way.

export interface Span extends Pick<Step, 'trace' | 'id' | 'parent' | 'start' | 'end' | 'error'> {
  name: string;
  /** By their dotted names. */
  attributes: JsonObject;
  events: { name: string; attributes: JsonObject }[];
  /** The trace of the first span that this one links to. */
  linkedTrace: string | undefined;
  /** Whether the tracer's limit on attributes cost it some. */
  lostAttributes: boolean;
  /** A log record has the id of the span that it belongs to, and itself as its one event. */
  isLogRecord: boolean;
}

const SPAN_ID = ['spanId', 'span_id', 'spanID', 'context.span_id'];
const TRACE_ID = ['traceId', 'trace_id', 'traceID', 'context.trace_id'];
const PARENT_ID = ['parentSpanId', 'parent_span_id', 'parent_id', 'parentId'];
const START = ['startTimeUnixNano', 'start_time_unix_nano', 'start_time', 'startTime', 'timestamp'];
const LOG_TIME = ['timeUnixNano', 'time_unix_nano', 'timestamp', 'observedTimeUnixNano'];
const EVENT_NAME = ['eventName', 'event_name'];
const END = ['endTimeUnixNano', 'end_time_unix_nano', 'end_time', 'endTime'];
const ATTRIBUTES = ['attributes', 'span_attributes', 'tags'];
/** Phoenix and Arize export scores beside a span's attributes. */
const SCORE_COLUMN = /^(?:annotations$|(?:(?:trace|session)_)?(?:eval|annotation)\.)/;

/** The span's own fields, with those that some exporters keep in its context. */
function fieldsOf(span: JsonObject): JsonObject {
  const context = firstOf(span, ['context', 'spanContext']);
  return isJsonObject(context) ? { ...context, ...span } : span;
}

function isLogRecord(span: JsonObject): boolean {
  const hasLogField = ['body', ...EVENT_NAME, 'timeUnixNano', 'time_unix_nano'].some(
    (key) => key in span,
  );
  return hasLogField && firstOf(span, END) === undefined;
}

/** The spans and log records in a record, in whatever envelope. */
export function spansIn(value: Json | undefined): JsonObject[] {
  if (Array.isArray(value)) return value.flatMap(spansIn);
  if (!isJsonObject(value)) return [];
  if (firstOf(fieldsOf(value), SPAN_ID) === undefined) {
    const records = firstOf(value, ['logRecords', 'log_records']);
    return records ? listAt(records).map(objectAt) : Object.values(value).flatMap(spansIn);
  }
  if (!('child_spans' in value)) return [value];
  const { child_spans, ...span } = value;
  return [span, ...spansIn(child_spans)];
}

/** OTLP wraps each value in an object that names its type. */
function plainValue(value: Json | undefined): Json {
  if (!isJsonObject(value)) return value ?? null;
  const [type = ''] = Object.keys(value);
  const inner = value[type] ?? null;
  if (type.startsWith('array')) return listAt(objectAt(inner).values).map(plainValue);
  return type.startsWith('kvlist') ? attributesIn(objectAt(inner).values) : inner;
}

function attributesIn(source: Json | undefined): JsonObject {
  if (!Array.isArray(source)) return objectAt(source);
  return Object.fromEntries(
    source.map(objectAt).map(({ key, value }) => [asText(key), plainValue(value)]),
  );
}

/** Phoenix nests its attributes, or makes each a column. */
function addDotted(attributes: JsonObject, object: JsonObject, prefix = ''): void {
  for (const [key, value] of Object.entries(object)) {
    addAttribute(attributes, prefix + key, value);
    if (isJsonObject(value) && !key.includes('.')) addDotted(attributes, value, `${prefix}${key}.`);
  }
}

function addAttribute(attributes: JsonObject, key: string, value: Json | undefined): void {
  if (value !== null && value !== undefined && key !== '__proto__') attributes[key] = value;
}

function attributesOf(span: JsonObject): JsonObject {
  const attributes: JsonObject = {};
  if (span.span_kind && 'context' in span) attributes['openinference.span.kind'] = span.span_kind;
  const keys = Object.keys(span);
  for (const key of keys)
    if (key.startsWith('attributes.'))
      addAttribute(attributes, key.slice('attributes.'.length), span[key]);
  for (const key of keys) if (SCORE_COLUMN.test(key)) addAttribute(attributes, key, span[key]);
  addDotted(attributes, attributesIn(firstOf(span, ATTRIBUTES)));
  return attributes;
}

function errorOf(span: JsonObject, attributes: JsonObject): string | undefined {
  const status = isJsonObject(span.status) ? { ...span, ...span.status } : span;
  const code =
    firstOf(status, ['code', 'status_code']) ??
    firstOf(attributes, ['otel.status_code', 'gen_ai.tool.status']);
  if (!/error|^2$/i.test(asText(code)) && attributes['error.type'] === undefined) return undefined;
  return (
    asText(
      firstOf(status, ['message', 'description', 'status_message']) ?? attributes['error.type'],
    ) || 'error'
  );
}

/** The fields of an event may be in its attributes or in its body. */
function eventOf(event: JsonObject): Span['events'][number] {
  const { body } = event;
  const isWrapped = Object.keys(objectAt(body)).some((key) =>
    /^(?:kvlist|string)_?value$/i.test(key),
  );
  const fields = objectAt(unquoted(isWrapped ? plainValue(body) : body));
  const attributes = { ...attributesIn(event.attributes), ...fields };
  return {
    name: asText(firstOf(event, ['name', ...EVENT_NAME]) ?? attributes['event.name']),
    attributes,
  };
}

export function spanOf(source: JsonObject): Span {
  const span = fieldsOf(source);
  const attributes = attributesOf(span);
  const isLog = isLogRecord(span);
  const parent =
    firstOf(span, PARENT_ID) ??
    firstOf(objectAt(span.parent ?? listAt(span.references)[0]), SPAN_ID);
  const start = millisecondsOf(asText(firstOf(span, isLog ? LOG_TIME : START)));
  const end = firstOf(span, END);
  // Jaeger gives a duration, in microseconds.
  const duration = typeof span.duration === 'number' ? span.duration / 1000 : 0;
  return {
    trace: asText(firstOf(span, TRACE_ID)),
    id: asText(firstOf(span, SPAN_ID)),
    parent: asText(parent) || undefined,
    name: asText(firstOf(span, ['name', 'operationName', 'span_name'])),
    start,
    end: end === undefined ? start + duration : millisecondsOf(asText(end)),
    error: errorOf(span, attributes),
    attributes,
    events: (isLog ? [span] : listAt(firstOf(span, ['events', 'span_events'])))
      .map(objectAt)
      .map(eventOf),
    linkedTrace: asText(firstOf(fieldsOf(objectAt(listAt(span.links)[0])), TRACE_ID)) || undefined,
    lostAttributes:
      Number(firstOf(span, ['droppedAttributesCount', 'dropped_attributes_count'])) > 0,
    isLogRecord: isLog,
  };
}
