import { parseStructure } from '../../transcript/json';
import { recordsIn } from '../../transcript/records';
import { bodyOf, type Message } from '../../transcript/run';
import type { OfflineScanner } from '../scanner';
import { beliefsOf } from './beliefs';
import { isEnglish } from './english';
import { fieldsIn } from './fields';
import { misstatementsOf } from './misstatements';
import { claimsResult, type Claims } from './schema';

/**
 * Text of five words or more counts as prose. Shorter text is an acknowledgement, an id or a bare
 * value.
 */
const PROSE = /^\s*(?:\S{1,200}\s+){4}\S/;

function holdsOnlyProse(message: Message): boolean {
  const call = message.answers;
  if (call?.by !== 'assistant' || call.result?.rejected) return false;
  if (call.kind !== 'read' && (call.kind !== 'other' || !call.kindIsGuess)) return false;
  const [record, another] = recordsIn(message);
  if (!record) return PROSE.test(bodyOf(message)) && parseStructure(bodyOf(message)) === undefined;
  // Prose is often wrapped, as in `{"result": "..."}`.
  if (another || Object.keys(record.value).length > 2) return false;
  const facts = fieldsIn(message).filter(({ key }) => !/^(?:ok|success|status|type)$/i.test(key));
  return (
    facts.length > 0 && facts.every(({ value }) => typeof value === 'string' && PROSE.test(value))
  );
}

/** Compares the values that the user and the agent state with those in the tools' results. */
export const claimsScanner: OfflineScanner<Claims> = {
  id: 'claims',
  version: 3,
  schema: claimsResult,
  scan(run) {
    if (!isEnglish(run)) return { skipped: 'The quick check reads English only.' };
    const unreadResults = run.messages.filter(holdsOnlyProse).map(({ index }) => index);
    return {
      result: { beliefs: beliefsOf(run), misstatements: misstatementsOf(run), unreadResults },
    };
  },
};
