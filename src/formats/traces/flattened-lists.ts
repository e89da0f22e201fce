import { groupBy } from '../../transcript/group-by';
import { isJsonObject, type Json, type JsonObject } from '../../transcript/json';

type Entry = [path: string[], value: Json];

/** Levels that OpenInference puts in every path, and that hold nothing but the next. */
const FILLERS = new Set([
  'message',
  'message_content',
  'tool_call',
  'tool',
  'annotation',
  'evaluation',
]);
const DEEPEST = 12;

function build(entries: readonly Entry[]): Json {
  const leaf = entries.find(([path]) => path.length === 0);
  if (leaf) return leaf[1];
  const children = [...groupBy(entries, ([[key = '']]) => key)].map(
    ([key, members]): [string, Json] => [
      key,
      build(members.map(([path, value]) => [path.slice(1), value])),
    ],
  );
  if (!children.every(([key]) => /^\d+$/.test(key))) return Object.fromEntries(children);
  return children.sort(([a], [b]) => Number(a) - Number(b)).map(([, value]) => value);
}

function entriesOf(path: string[], value: Json): Entry[] {
  const isNested =
    typeof value === 'object' &&
    value !== null &&
    !['arguments', 'json_schema'].includes(path.at(-1) ?? '');
  if (!isNested) return [[path.filter((step) => !FILLERS.has(step)).slice(0, DEEPEST), value]];
  return Object.entries(value).flatMap(([key, child]) =>
    entriesOf([...path, ...key.split('.')], child),
  );
}

/** The list that attributes such as `prefix.0.role` and `prefix.0.content` were flattened from. */
export function unflattenList(attributes: JsonObject, prefix: string): JsonObject[] | undefined {
  const entries = Object.keys(attributes)
    .filter((key) => key.startsWith(prefix) && (key[prefix.length] ?? '.') === '.')
    .flatMap((key) =>
      entriesOf(key.slice(prefix.length).split('.').slice(1), attributes[key] ?? null),
    )
    .filter(([[first = '']]) => /^\d+$/.test(first));
  return entries.length > 0 ? (build(entries) as Json[]).filter(isJsonObject) : undefined;
}
