import * as z from 'zod/v4';
import type { ChatModel } from '../models/chat-model';
import { contentKey, Store } from '../store/store';
import {
  REWRITE_PROMPT_VERSION,
  rewriteByInsertion,
  rewriteWithJudge,
  type Declined,
  type Rewrite,
  type RewriteRequest,
  type WrittenArm,
} from './rewrite';
import { goldenQuestion, writeGoldenReply } from './rewrite-golden';
import { obstacleTo, rewriteRequestAt, type RerollPoint } from './start-point';

export const REWRITES = {
  name: 'rewrites',
  schema: z.union([
    z.object({
      key: z.string(),
      reply: z.string(),
      warnings: z.array(z.string()),
      reason: z.string().optional(),
      unsupported: z.array(z.string()).optional(),
      workedOut: z.array(z.number()).optional(),
    }),
    z.object({ key: z.string(), declined: z.string() }),
  ]),
  keyedBy: 'rollouts' as const,
};

/** The verbosity arm is the golden arm's control, so it adds as much as that did. */
function requestOf<Written extends WrittenArm>(
  point: RerollPoint,
  arm: Written,
  judge: string | undefined,
): RewriteRequest & { arm: Written } {
  const request = rewriteRequestAt(point, arm);
  if (arm !== 'verbosity' || obstacleTo(point, 'golden', judge !== undefined)) return request;
  const golden = knownRewrite(point, 'golden', judge);
  if (!golden || 'declined' in golden) return request;
  return { ...request, addedLength: golden.reply.length - request.reply.length };
}

function rewriteKey(point: RerollPoint, arm: WrittenArm, judge: string): string {
  const request = arm === 'golden' ? goldenQuestion(point).data : requestOf(point, arm, judge);
  return contentKey([request, judge, REWRITE_PROMPT_VERSION]);
}

/** The arm's reply, if it is stored or can be made without a judge. */
export function knownRewrite(
  point: RerollPoint,
  arm: WrittenArm,
  judge: string | undefined,
): Rewrite | Declined | undefined {
  if (judge === undefined) return rewriteByInsertion(requestOf(point, arm, judge));
  const key = rewriteKey(point, arm, judge);
  return new Store(point.ref.log)
    .read(REWRITES, point.runKey)
    .values.find((each) => each.key === key);
}

/** The arm's reply. A judge's is stored, so that more samples continue from the same text. */
export async function rewriteFor(
  point: RerollPoint,
  arm: WrittenArm,
  judge: ChatModel | undefined,
  signal: AbortSignal,
): Promise<Rewrite | Declined> {
  if (!judge) return rewriteByInsertion(requestOf(point, arm, judge));
  const store = new Store(point.ref.log);
  const key = rewriteKey(point, arm, judge.name);
  const writeAndStore = async (): Promise<Rewrite | Declined> => {
    const rewrite =
      arm === 'golden'
        ? await writeGoldenReply(point, judge, signal)
        : await rewriteWithJudge(
            requestOf(point, arm, judge.name),
            point.personalData,
            judge,
            signal,
          );
    await store.write(REWRITES, point.runKey, key, { key, ...rewrite });
    return rewrite;
  };
  return store.exclusively(
    REWRITES,
    point.runKey,
    key,
    signal,
    async () => knownRewrite(point, arm, judge.name) ?? (await writeAndStore()),
  );
}
