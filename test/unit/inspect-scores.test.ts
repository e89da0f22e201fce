import { expect, test } from 'vitest';
import { readLog, saveFile } from '../support/runs';

test.each([
  [null, 'passed'],
  [{ scorer: 'solved' }, 'failed'],
  [{ scorer: 'rubric', score: 'polite' }, 'passed'],
  [{ scorer: 'absent' }, 'ungraded'],
])("with the headline %j, an Inspect sample's outcome is %s", async (headline_metric, outcome) => {
  const scores = {
    format: { value: 'C' },
    solved: { value: 'I' },
    rubric: { value: { brief: 0, polite: 1 } },
  };
  const { runs } = await readLog(
    saveFile({
      version: 2,
      status: 'success',
      eval: { task: 'bikes', model: 'scripted', scorers: [{ name: 'format' }], headline_metric },
      samples: [{ id: 1, epoch: 1, messages: [{ role: 'user', content: 'Hello' }], scores }],
    }),
  );
  expect(runs).toMatchObject([{ outcome }]);
});

test('the score that Inspect took as the headline outranks a declaration that matched none', async () => {
  const { runs } = await readLog(
    saveFile({
      status: 'success',
      eval: { task: 'bikes', headline_metric: { scorer: 'renamed' } },
      results: { headline: { scorer: 'rubric', score: 'brief', metric: 'mean' } },
      samples: [
        { id: 1, epoch: 1, scores: { format: { value: 'C' }, rubric: { value: { brief: 0 } } } },
      ],
    }),
  );
  expect(runs).toMatchObject([{ outcome: 'failed' }]);
});
