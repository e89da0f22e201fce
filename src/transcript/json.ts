import { pythonLiteralToJson } from './python-literal';

export type Json = null | boolean | number | string | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json;
}

export type JsonPath = readonly (string | number)[];

/**
 * Values nested deeper than this are refused, so that recursion over JSON cannot overflow the
 * stack.
 */
export const MAX_NESTING = 100;

export function isJsonObject(value: Json | undefined): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function nestsDeeperThan(limit: number, value: Json): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (limit === 0) return true;
  if (Array.isArray(value)) {
    for (const child of value) if (nestsDeeperThan(limit - 1, child)) return true;
  } else {
    for (const key in value) if (nestsDeeperThan(limit - 1, value[key] ?? null)) return true;
  }
  return false;
}

/** Serialises with sorted keys, so that equal values give the same text. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_key, child: Json) => {
    if (!isJsonObject(child)) return child;
    return Object.fromEntries(Object.entries(child).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

/** The value of JSON text, or undefined if it is not JSON or nests too deeply. */
export function tryParseJson(text: string): Json | undefined {
  try {
    const value = JSON.parse(text) as Json;
    return nestsDeeperThan(MAX_NESTING, value) ? undefined : value;
  } catch {
    return undefined;
  }
}

/** Parses an object or a list that is written as JSON or as a Python literal. */
export function parseStructure(text: string): Json | undefined {
  if (!/^\s*[[{]/.test(text)) return undefined;
  return tryParseJson(text) ?? tryParseJson(pythonLiteralToJson(text));
}

/** A path as people write it: `flights[0].date`. */
export function formatPath(path: JsonPath): string {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`));
  return steps.join('').replace(/^\./, '');
}
