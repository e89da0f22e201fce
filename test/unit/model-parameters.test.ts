import { expect, test } from 'vitest';
import { modelParameters } from '../../src/formats/model-parameters';
import { untold } from '../support/cli';
import { says } from '../support/model-server';
import { saveFile } from '../support/runs';
import { useModel } from '../support/use-model';

test.each([
  [{ reasoning_effort: 'high' }, 'high'],
  [{ reasoning: { effort: 'low' } }, 'low'],
  ['{"reasoning": "{\\"effort\\": \\"none\\"}"}', 'none'],
  [{ effort: 'medium' }, 'medium'],
  [{ reasoning: 'It took some effort.', effort: 3 }, undefined],
])('the reasoning effort in %j is %s', (logged, effort) => {
  expect(modelParameters(logged).reasoningEffort).toBe(effort);
});

test("a reroll sends the log's effort, names a missing one, and returns the model's own fields", async () => {
  const log = saveFile({
    info: {
      agent_info: { llm: 'xai/scripted', llm_args: { reasoning_effort: 'high' } },
      user_info: { llm: 'scripted', llm_args: {} },
    },
    tasks: [{ id: '1', evaluation_criteria: { actions: [] } }],
    simulations: [
      {
        task_id: '1',
        reward_info: { reward: 0 },
        messages: [
          { role: 'user', content: 'I want to pay.' },
          { role: 'assistant', content: 'Shall I?' },
          { role: 'user', content: 'Yes.' },
        ],
      },
    ],
  });
  const { server } = await useModel([
    says('Yes.'),
    says('Done.', { reasoning_content: 'Agreed.' }),
    says('Thanks.'),
    says('Goodbye.'),
    says('###STOP###'),
  ]);
  const { stderr } = await untold(
    ['reroll', log, '--run', '0', '--at', '1', '--arms', 'unchanged', '--agent-model', 'scripted'],
    server,
  );
  expect(server.requests.map((sent) => sent.reasoning_effort ?? 'unset').join()).toBe(
    'unset,high,unset,high,unset',
  );
  expect(server.requests[3].messages.at(-2)).toMatchObject({ reasoning_content: 'Agreed.' });
  expect(JSON.stringify(server.requests[4])).not.toContain('Agreed.');
  expect(stderr).toContain("lacks the simulated user's temperature and reasoning effort");
  expect(stderr).not.toMatch(/agent's temperature and reasoning effort|log's was/);
});
