import type { JsonObject } from '../../transcript/json';
import { asText, firstOf, objectAt } from '../fields';
import { unflattenList } from './flattened-lists';
import type { Score } from './scores';
import type { Span } from './span';

/** OpenInference's lists, for a span, its trace or its session. */
const LISTS = ['', 'trace.', 'session.'].flatMap((scope) => [
  `${scope}annotations`,
  `${scope}evaluations`,
]);
const ANY_SCORE =
  /^(?:(?:trace|session)[._])?(?:annotations?|evaluations|eval)\b|^gen_ai\.evaluation\./;
/** Arize names a column for each score. */
const COLUMN = /^(?:(?:trace|session)_)?(?:eval|annotation)\.(.+)\.(?:score|label)$/;

type Found = Omit<Score, 'time'>;

function scoreOfEntry(entry: JsonObject): Found {
  const fields = { ...objectAt(entry.result), ...entry };
  return { name: asText(entry.name), value: firstOf(fields, ['score', 'value', 'label']) };
}

function scoresInColumns(attributes: JsonObject): Found[] {
  return Object.entries(attributes).flatMap(([key, value]) => {
    const name = COLUMN.exec(key)?.[1];
    const hasNumberToo = key.endsWith('.label') && key.replace(/label$/, 'score') in attributes;
    return name === undefined || hasNumberToo ? [] : { name, value };
  });
}

function scoresInAttributes(attributes: JsonObject): Found[] {
  if (!Object.keys(attributes).some((key) => ANY_SCORE.test(key))) return [];
  const listed = LISTS.flatMap((prefix) => unflattenList(attributes, prefix) ?? []);
  const name = asText(attributes['gen_ai.evaluation.name']);
  const value = firstOf(attributes, [
    'gen_ai.evaluation.score.value',
    'gen_ai.evaluation.score.label',
  ]);
  return [
    ...listed.map(scoreOfEntry),
    ...scoresInColumns(attributes),
    ...(name === '' ? [] : [{ name, value }]),
  ];
}

/** The scores in a span's attributes and in its events. */
export function scoresOf(span: Span): Score[] {
  return [span, ...span.events]
    .flatMap(({ attributes }) => scoresInAttributes(attributes))
    .map((score) => ({ ...score, time: span.end }));
}
