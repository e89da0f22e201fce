import * as z from 'zod/v4';
import { hasFault } from '../models/model-error';
import { maskingJudge } from '../scanners/masking/masking-judge';
import { directJudge } from '../scanners/storing-judge';
import { contentKey, Store } from '../store/store';
import { isUserTurn, type Run } from '../transcript/run';
import { briefOf, type Brief } from './brief';
import { briefOfAnswer, briefQuestion } from './brief-question';
import type { ScoringJudge } from './scoring';
import type { StartPoint } from './start-point';

/**
 * `text` is missing if the judge's answer was unusable. The record is still stored, so that the
 * request is not paid for again.
 */
const storedBrief = z.object({ key: z.string(), judge: z.string(), text: z.string().optional() });

const BRIEFS = { name: 'briefs', schema: storedBrief, keyedBy: 'rollouts' as const };

export type StoredRun = Pick<StartPoint, 'ref' | 'runKey' | 'source'>;

/** The key leaves out the judge, so that all of a run's rollouts share one brief. */
function keyOf({ source }: StoredRun): string {
  return contentKey(briefQuestion(source).data);
}

function storedFor(run: StoredRun): z.infer<typeof storedBrief>[] {
  const { values } = new Store(run.ref.log).read(BRIEFS, run.runKey);
  const key = keyOf(run);
  return values.filter((each) => each.key === key);
}

/** The user's own brief, or else the log's, a judge's, or one made of the user's messages. */
export function knownBrief(run: StoredRun): Brief {
  if (run.source.brief !== undefined) return briefOf(run.source);
  const text = storedFor(run).find((each) => each.text !== undefined)?.text;
  return text === undefined
    ? briefOf(run.source)
    : { text, source: 'judge', key: contentKey(text) };
}

/** Whether the run has no brief, and this judge has yet to try writing one. */
export function needsBrief(run: StoredRun, judge: string): boolean {
  if (run.source.brief !== undefined || !run.source.messages.some(isUserTurn)) return false;
  return !storedFor(run).some((each) => each.text !== undefined || each.judge === judge);
}

export async function askForBrief(
  source: Run,
  { model, masking }: ScoringJudge,
  signal: AbortSignal,
): Promise<string | undefined> {
  const judge = maskingJudge(directJudge(model, signal), source, masking);
  return briefOfAnswer(source, await judge.ask(briefQuestion(source)));
}

/** Has the judge write the run's brief, if it needs one, and stores that. */
export async function writeBrief(
  run: StoredRun,
  judge: ScoringJudge,
  signal: AbortSignal,
): Promise<void> {
  const { ref, runKey, source } = run;
  const store = new Store(ref.log);
  const key = keyOf(run);
  await store.exclusively(BRIEFS, runKey, key, signal, async () => {
    const { name } = judge.model;
    if (!needsBrief(run, name)) return;
    const text = await askForBrief(source, judge, signal).catch((error: unknown) => {
      // A malformed answer is stored as no brief, since asking again would cost money and probably
      // fail too.
      if (hasFault(error, 'format')) return undefined;
      throw error;
    });
    await store.write(BRIEFS, runKey, contentKey([key, name]), { key, judge: name, text });
  });
}
