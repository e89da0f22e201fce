import { requestFor } from '../models/ask-for-json';
import { NO_USAGE, type ChatModel, type Usage } from '../models/chat-model';
import { isLocalFault } from '../models/model-error';
import { tokensOfRequest } from '../models/token-estimate';
import type { MaskConfig } from '../scanners/masking/config';
import { maskingJudge } from '../scanners/masking/masking-judge';
import { directJudge } from '../scanners/storing-judge';
import { isReply, type Run, type ToolCall } from '../transcript/run';
import { mistakeKey, VERDICTS, type Mistake, type Score, type StudiedFinding } from './mistake';
import { endsNormally, isAgentFailure, runOfRollout, type Rollout } from './rollout';
import { scoreEdits } from './score-edits';
import { scoreOfAnswer, scoringQuestion } from './score-findings';

/** The usual length of the judge's verdict on one finding, without any reasoning. */
const TOKENS_OF_A_VERDICT = 100;

const CUT_SHORT: Score = { verdict: 'unknown', reason: 'It was cut short, and is not scored.' };

const NOTHING_DONE: Score = {
  verdict: 'unknown',
  reason: 'It stopped before the agent had said or changed anything.',
};

/** The model that scores rollouts against findings. */
export interface ScoringJudge {
  model: ChatModel;
  /** Undefined if masking is off. */
  masking: MaskConfig | undefined;
}

interface MistakeScore {
  mistake: Mistake;
  score: Score;
}

function scoresOf({ mistake, score, earlierScores = [] }: Rollout): MistakeScore[] {
  return mistake && score ? [...earlierScores, { mistake, score }] : earlierScores;
}

/**
 * Makes this the rollout's current mistake and score. Its scores against other mistakes are kept,
 * since they were paid for.
 */
function withScore(rollout: Rollout, mistake: Mistake, score: Score | undefined): Rollout {
  const key = mistakeKey(mistake);
  const others = scoresOf(rollout).filter((each) => mistakeKey(each.mistake) !== key);
  const earlierScores = others.length > 0 ? others : undefined;
  const { fixed } = VERDICTS[score?.verdict ?? 'unknown'];
  return { ...rollout, mistake, score, fixed, earlierScores };
}

/**
 * Whether the agent said or did anything that could show a verdict. A reply that it was given counts
 * only if the conversation then ended normally, and a lookup only if that could be the mistake.
 */
function hasSomethingToJudge(
  source: Run,
  rollout: Rollout,
  findings: readonly StudiedFinding[],
): boolean {
  const { at, reply, stop } = rollout;
  if (reply !== undefined && endsNormally(stop)) return true;
  const mayBeTheMistake = ({ name }: ToolCall): boolean =>
    findings.some(
      ({ index }) =>
        index === undefined || source.messages[index]?.calls.some((call) => call.name === name),
    );
  const matters = (call: ToolCall): boolean =>
    call.kind === 'read' ? mayBeTheMistake(call) : call.kind !== 'think';
  return runOfRollout(source, rollout)
    .messages.slice(reply === undefined ? at : at + 1)
    .some(
      (message) =>
        isReply(message) || (message.role === 'assistant' && message.calls.some(matters)),
    );
}

function freeScore(source: Run, rollout: Rollout, mistake: Mistake): Score | undefined {
  const key = mistakeKey(mistake);
  const stored = scoresOf(rollout).find((each) => mistakeKey(each.mistake) === key);
  if (stored) return stored.score;
  if (isAgentFailure(rollout.stop)) return CUT_SHORT;
  if (mistake.kind === 'edit') {
    const attempt = { source, mistake, at: rollout.at, played: runOfRollout(source, rollout) };
    return scoreEdits(attempt, rollout);
  }
  if (rollout.stop === 'error') return CUT_SHORT;
  return hasSomethingToJudge(source, rollout, mistake.findings) ? undefined : NOTHING_DONE;
}

/** Adds the rollout's score against the mistake, if that needs no model request. */
export function scoreWithoutJudge(
  source: Run,
  rollout: Rollout,
  mistake: Mistake | undefined,
): Rollout {
  return mistake ? withScore(rollout, mistake, freeScore(source, rollout, mistake)) : rollout;
}

/** Asks the judge about a conversation that went on from `source`. Rejects if the judge fails. */
export async function judgeRollout(
  source: Run,
  played: Run,
  findings: readonly StudiedFinding[],
  { model, masking }: ScoringJudge,
  signal: AbortSignal,
): Promise<Score> {
  // The findings may quote personal data from the part of the logged run that was not played again.
  const judge = maskingJudge(directJudge(model, signal), played, masking, [source]);
  const answer = await judge.ask(scoringQuestion(played, findings));
  return { ...scoreOfAnswer(played, findings, answer), judge: model.name };
}

/** The rollout with the judge's score. If the judge fails, it has a warning and is scored next time. */
export async function scoreWithJudge(
  source: Run,
  rollout: Rollout,
  mistake: Mistake & { kind: 'findings' },
  judge: ScoringJudge,
  signal: AbortSignal,
): Promise<Rollout> {
  const played = runOfRollout(source, rollout);
  try {
    const score = await judgeRollout(source, played, mistake.findings, judge, signal);
    return withScore(rollout, mistake, score);
  } catch (error) {
    if (!isLocalFault(error)) throw error;
    const warning = `The judge could not score a rollout: ${error.message} Reroll again to score it without playing it again.`;
    return { ...rollout, warnings: [...(rollout.warnings ?? []), warning] };
  }
}

/** The estimated usage of scoring a rollout that is as long as the logged run. */
export function scoringUsage(source: Run, mistake: Mistake | undefined): Usage {
  if (mistake?.kind !== 'findings') return NO_USAGE;
  return {
    requests: 1,
    inputTokens: tokensOfRequest(requestFor(scoringQuestion(source, mistake.findings))),
    outputTokens: TOKENS_OF_A_VERDICT * mistake.findings.length,
  };
}
