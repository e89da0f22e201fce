import { groupBy } from '../../transcript/group-by';
import type { Span } from './span';

/**
 * Makes each log record an event of the span that it names. Records whose span is not in the file
 * are a span by themselves.
 */
export function withLogRecordsJoined(all: readonly Span[]): Span[] {
  return [...groupBy(all, ({ trace, id }) => `${trace} ${id}`).values()].flatMap((group) => {
    const spans = group.filter(({ isLogRecord }) => !isLogRecord);
    const records = group
      .filter(({ isLogRecord }) => isLogRecord)
      .sort((a, b) => a.start - b.start);
    const [first] = records;
    if (!first) return spans;
    // An exporter that retries sends a record twice.
    const distinct = new Map(
      records.map((each) => [JSON.stringify([each.start, each.events]), each]),
    );
    const events = [...distinct.values()].flatMap((record) => record.events);
    const owners = spans.length > 0 ? spans : [{ ...first, events: [] }];
    return owners.map((span) => ({ ...span, events: [...span.events, ...events] }));
  });
}
