import * as z from 'zod/v4';
import { isJsonObject, tryParseJson, type Json, type JsonObject } from '../transcript/json';
import type { Outcome } from '../transcript/run';

/** Reads null as absent, since logs use both for a missing field. */
export function optional<Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> {
  return schema.nullish().transform((value) => value ?? undefined);
}

/**
 * Reads an invalid value as absent. It is for inessential fields whose shape varies between
 * writers.
 */
export function ifValid<Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> {
  return schema.optional().catch(undefined);
}

/** A record has been parsed as JSON already, so nothing need be checked. */
export const anyJson = (z.unknown() as z.ZodType<Json>).optional();

export const jsonObject = z.custom<JsonObject>(
  (value) => isJsonObject(value as Json),
  'expected an object',
);

const numberText = z.string().trim().min(1).transform(Number).pipe(z.number());

export const numeric = z.union([z.number(), numberText], 'expected a number');

export const identifier = z.union([z.string(), z.number()], 'expected an id').transform(String);

/** A numeric id must be a safe integer. Any other number may have lost digits in parsing. */
const runId = z.union([z.string().regex(/\S/), z.int()]).transform(String);

/** The first of these values that can name a run. One of any other type is passed over. */
export function firstRunId(values: readonly (Json | undefined)[]): string | undefined {
  for (const value of values) {
    const id = value === undefined ? undefined : runId.safeParse(value).data;
    if (id !== undefined) return id;
  }
  return undefined;
}

export const reward = optional(
  z.union([numeric, z.boolean().transform(Number)], 'expected a number'),
);

/** The tau benchmarks count a reward this close to 1 as a pass. */
const PASS_TOLERANCE = 1e-6;

export function outcomeOf(runReward: number | undefined): Outcome {
  // A score above 1 is on some other scale, whose pass mark is unknown.
  if (runReward === undefined || runReward > 1 + PASS_TOLERANCE) return 'ungraded';
  return runReward >= 1 - PASS_TOLERANCE ? 'passed' : 'failed';
}

export function objectAt(value: Json | undefined): JsonObject {
  return isJsonObject(value) ? value : {};
}

export function listAt(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

/** The value of the first of these spellings that the object has. */
export function firstOf(object: JsonObject, keys: readonly string[]): Json | undefined {
  for (const key of keys) {
    const value = object[key];
    if (value !== undefined && value !== null) return value;
  }
  return undefined;
}

/** Text as it stands, and any other value as JSON. */
export function asText(value: Json | undefined): string {
  if (value === undefined || value === null) return '';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

const RECENT_PAYLOADS = 6;
const recentPayloads: { text: string; value: Json | undefined }[] = [];

/**
 * Parses JSON and caches the last few results, since a span's request is read many times in a row.
 * Callers must not modify the value.
 */
export function parsePayload(text: string): Json | undefined {
  const known = recentPayloads.find((each) => each.text === text);
  if (known) return known.value;
  const value = tryParseJson(text);
  if (recentPayloads.push({ text, value }) > RECENT_PAYLOADS) recentPayloads.shift();
  return value;
}

/** Parses a string that holds JSON. Traces sometimes encode it twice. */
export function unquoted(value: Json | undefined): Json | undefined {
  if (typeof value !== 'string' || !/^\s*[[{"]/.test(value)) return value;
  const inner = parsePayload(value);
  return inner === undefined ? value : unquoted(inner);
}
