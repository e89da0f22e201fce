import * as z from 'zod/v4';
import { place } from '../../store/place';
import { editsOf } from '../../transcript/edits';
import { isUserTurn, type Run } from '../../transcript/run';
import { sentencesOf } from '../../transcript/sentences';
import { placeOf } from '../../transcript/span';
import { matchesOf } from '../../transcript/text';
import { termsOf, termsOfName } from '../../transcript/words';
import type { OfflineScanner } from '../scanner';

const offBriefRequest = place.extend({ tool: z.string() });

export type OffBriefRequest = z.infer<typeof offBriefRequest>;

/** The capture group holds the next one to three words, which include the requested verb. */
const REQUEST =
  /\b(?:like to|want to|help me|please|let['’]s|can you|could you)(?=((?: \w{1,30}){1,3}))/gi;

/** These verbs are never reported, because a brief can ask for such an edit in many other words. */
const GENERAL_VERBS = termsOf('update modify change set make send add create edit');

/**
 * Maps a verb to its edit tool, for each edit tool that the run called and whose verb is not in the
 * brief.
 */
function unmentionedTools(run: Run, brief: string): Map<string, string> {
  const allowed = new Set([...termsOf(brief), ...GENERAL_VERBS]);
  const tools = new Map<string, string>();
  for (const { name } of editsOf(run)) {
    const [verb] = termsOfName(name);
    if (verb !== undefined && !allowed.has(verb)) tools.set(verb, name);
  }
  return tools;
}

function requestsIn(run: Run): OffBriefRequest[] {
  if (run.brief === undefined) return [];
  const tools = unmentionedTools(run, run.brief);
  if (tools.size === 0) return [];
  return run.messages
    .filter(isUserTurn)
    .flatMap(sentencesOf)
    .flatMap((sentence) =>
      matchesOf(sentence.text, REQUEST)
        .flatMap(([, words = '']) => termsOf(words))
        .flatMap((verb) => tools.get(verb) ?? [])
        .map((tool) => ({ ...placeOf(sentence), tool })),
    );
}

/** The sentences in which a simulated user asks for an edit that its brief does not mention. */
export const offBriefRequests: OfflineScanner<OffBriefRequest[]> = {
  id: 'off-brief-requests',
  version: 1,
  schema: z.array(offBriefRequest),
  scan: (run) => ({ result: requestsIn(run) }),
};
