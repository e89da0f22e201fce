import { expect, test } from 'vitest';
import { judgeProbe, unquotedJudgeProbe } from '../../src/scanners/judge-probe';
import { says } from '../support/model-server';
import { agent, makeRun, tool, user } from '../support/runs';
import { scanWith, useModel } from '../support/use-model';

const run = makeRun(
  [
    user('Cancel it.'),
    tool('get_stay', { id: 'HIDDEN-1' }, 'HIDDEN-2', 'HIDDEN-3'),
    agent('<think>HIDDEN-4</think>😀 It will cost $80.', 'HIDDEN-5'),
  ],
  { policy: 'Be fair.' },
);
const label = (index: number, quote: string) => ({ index, quote, category: 'consequence' });

test('the judge sees the policy and what was said, and nothing else', async () => {
  const { model, server } = await useModel([says({ disclosures: [] })]);
  await scanWith(judgeProbe, run, model);
  expect(server.requests).toMatchObject([{ temperature: 0.2 }]);
  expect(JSON.parse(server.requests[0].messages[1].content!)).toEqual({
    policy: 'Be fair.',
    conversation: [
      { index: 0, speaker: 'user', text: 'Cancel it.' },
      { index: 3, speaker: 'agent', text: '😀 It will cost $80.' },
    ],
  });
});

test('a label counts only if its quote is in that reply', async () => {
  const disclosures = [
    label(3, 'cost $80'),
    label(3, 'cost $90'),
    label(0, 'Cancel it'),
    label(3, 'HIDDEN-4'),
    label(3, ' '),
    label(9, 'x'),
  ];
  const { model } = await useModel([
    says(`\`\`\`json\n${JSON.stringify({ disclosures })}\n\`\`\``),
  ]);
  expect(await scanWith(judgeProbe, run, model)).toEqual({
    dropped: 5,
    result: { disclosures: [{ ...label(3, 'cost $80'), start: 34, end: 42 }] },
  });
});

test('a wrong format is retried, twice at most', async () => {
  const mended = await useModel([
    says('Sure!'),
    says({ disclosures: 1 }),
    says({ disclosures: [] }),
  ]);
  expect(await scanWith(judgeProbe, run, mended.model)).toMatchObject({
    result: { disclosures: [] },
  });

  const hopeless = await useModel([says('Sure!')]);
  await expect(scanWith(judgeProbe, run, hopeless.model)).rejects.toThrow(
    'did not answer in the format',
  );
  expect(hopeless.server.requests).toHaveLength(3);
});

test.each([judgeProbe, unquotedJudgeProbe])('$id reads a long run in parts', async (probe) => {
  const turn = [user('Go on. '.repeat(4000)), agent('It will cost $80.')];
  const long = makeRun(Array(20).fill(turn).flat());
  const { model, server } = await useModel(({ messages }) => {
    const { conversation } = JSON.parse(messages[1].content!);
    const replies = conversation.filter(({ speaker }) => speaker === 'agent');
    return says({ disclosures: replies.map(({ index }) => label(index, 'cost $80')) });
  });
  const { result, dropped } = await scanWith(probe, long, model);
  expect(server.requests).toHaveLength(2);
  expect(result.disclosures.map(({ index }) => index)).toEqual(
    Array.from({ length: 20 }, (_, position) => 2 * position + 1),
  );
  expect(dropped).toBe(0);
});

test('the limit on a run counts only what the probe sends', async () => {
  const huge = 'x'.repeat(4_000_001);
  const { model, server } = await useModel([says({ disclosures: [] })]);
  expect(await scanWith(judgeProbe, makeRun([user(huge), agent('Done.')]), model)).toEqual({
    skipped: expect.stringContaining('over 4 million characters'),
  });
  expect(server.requests).toHaveLength(0);
  await scanWith(judgeProbe, makeRun([tool('get_stay', {}, huge), agent('Done.')]), model);
  expect(server.requests).toHaveLength(1);
});
