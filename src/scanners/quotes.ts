import * as z from 'zod/v4';
import { bodyOf, type Message, type Run } from '../transcript/run';
import type { Site } from '../transcript/site';
import type { Place, Span } from '../transcript/span';

/** How a judge points at a passage. */
export const quotation = z.object({ index: z.number(), quote: z.string() });
export type Quotation = z.infer<typeof quotation>;

/** A JSON escape, or any one other UTF-16 unit. */
const CHARACTER = /\\u([\da-fA-F]{4})|\\[nrt\\]|[^]/g;
/**
 * These characters are ignored when a quote is matched, because a judge reads results as compact
 * JSON and often drops Markdown.
 */
const LAYOUT = /[\s"'“”‘’`*\\]/;

/** A text without its layout, and where each remaining character stands in the original. */
function withoutLayout(text: string): { plain: string; spans: Span[] } {
  const spans: Span[] = [];
  let plain = '';
  for (const { 0: written, 1: code, index: start } of text.matchAll(CHARACTER)) {
    const character = code === undefined ? written : String.fromCharCode(parseInt(code, 16));
    if (LAYOUT.test(character)) continue;
    plain += character;
    spans.push({ start, end: start + written.length });
  }
  return { plain, spans };
}

/** Where a quote stands in a text. Every word, digit and sign must match, in the same order. */
export function findQuote(text: string, quote: string): Span | undefined {
  const wanted = withoutLayout(quote).plain;
  if (wanted === '') return undefined;
  const exact = text.indexOf(quote.trim());
  if (exact !== -1) return { start: exact, end: exact + quote.trim().length };

  const { plain, spans } = withoutLayout(text);
  const at = plain.indexOf(wanted);
  const [first, last] = [spans[at], spans[at + wanted.length - 1]];
  if (!first || !last) return undefined;
  // The span is widened to include the outer quote marks of a quoted JSON field, which the match
  // ignored.
  const opens = /^\s*\\?"/.test(quote) && text[first.start - 1] === '"';
  const closes = /"\s*$/.test(quote) && text[last.end] === '"';
  return { start: first.start - Number(opens), end: last.end + Number(closes) };
}

type MessageTest = (message: Message) => boolean;

/** The place of a quote in a message's text, if the message passes the test and holds it. */
export function placeOfQuote(
  run: Run,
  { index, quote }: Quotation,
  fits: MessageTest,
): Place | undefined {
  const message = run.messages[index];
  if (!message || !fits(message)) return undefined;
  const span = findQuote(bodyOf(message), quote);
  return (
    span && { index, start: message.bodyStart + span.start, end: message.bodyStart + span.end }
  );
}

/** As `placeOfQuote`, except that the quote may also be from one of the message's calls. */
export function siteOfQuote(run: Run, quoted: Quotation, fits: MessageTest): Site | undefined {
  const message = run.messages[quoted.index];
  if (!message || !fits(message)) return undefined;
  const call = message.calls.findIndex(({ name, argumentsText }) =>
    findQuote(`{"${name}":${argumentsText}}`, quoted.quote),
  );
  const inCall = call === -1 ? undefined : { index: message.index, start: 0, end: 0, call };
  return placeOfQuote(run, quoted, fits) ?? inCall;
}
