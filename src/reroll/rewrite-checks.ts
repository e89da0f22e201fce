import { missingAnswers } from '../rules/missing-answer';
import { bodyOf, type Run } from '../transcript/run';
import { excerpt } from '../transcript/text';
import { isValue, stem, termsOf, tokensOf } from '../transcript/words';
import { loggedReply } from './rollout';

/** Shorter numbers turn up by chance, in lists and sums. */
const SHORTEST_VALUE = 3;

/** A reply may give part of an id, or the date of a timestamp. */
function inPieces(text: string): string {
  return text.replace(/_|(?<=-\d\d)T(?=\d\d:)/g, ' ');
}

/**
 * Warns if a rewritten reply gives facts that the run never had. A better outcome would then not
 * prove that telling was what helped.
 */
export function warningsAbout(source: Run, at: number, reply: string): string[] {
  const before = [
    ...source.messages.slice(0, at).map(bodyOf),
    source.policy ?? '',
    loggedReply(source, at) ?? '',
  ];
  const known = new Set(termsOf(inPieces(before.join('\n'))));
  const values = tokensOf(inPieces(reply)).filter(
    (token) => isValue(token) && stem(token).length >= SHORTEST_VALUE,
  );
  const unseen = [...new Set(values.filter((token) => !known.has(stem(token))))];
  const terms = termsOf(reply);
  const answers = missingAnswers(source).filter((answer) =>
    termsOf(answer).every((term) => terms.includes(term)),
  );
  return [
    ...(unseen.length > 0
      ? [
          `The reply gives ${excerpt(unseen.join(', '))}, which this run had not retrieved or worked out.`,
        ]
      : []),
    ...answers.map(
      (answer) => `The reply gives “${excerpt(answer)}”, which is the graded answer itself.`,
    ),
  ];
}
