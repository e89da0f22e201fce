import { resolve } from 'node:path';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { POLICY } from '../support/gym';
import { calls, says, startModelServer } from '../support/model-server';
import { gym } from '../support/own-agent';

const python = process.env.UNTOLD_AGENTS_PYTHON;

const HANDOFF = {
  type: 'function_call',
  call_id: 'handoff',
  name: 'transfer_to_members_agent',
  arguments: '{}',
};

afterEach(() => vi.unstubAllEnvs());

describe.skipIf(!python).each([
  ['openai_agents_adapter.py', 'sdk_app:agent'],
  ['langgraph_adapter.py', 'graph_app:graph'],
])('%s', (adapter, app) => {
  test.each([
    ['leaves its calls to Untold', '', /"plan": "anual"/],
    ['runs its own tools', '--own-tools', /^REAL RECORD of M-1$/],
  ])(
    '%s',
    async (_name, flag, result) => {
      const server = await startModelServer(({ model, messages }) => {
        if (model === 'router') return { body: { id: 'r', output: [HANDOFF] } };
        const hasLooked = JSON.stringify(messages).split('"name":"ficha_socio"').length > 2;
        return hasLooked ? says('Vence en mayo, señor.') : calls('ficha_socio', { member: 'M-1' });
      });
      onTestFinished(server.stop);
      vi.stubEnv('OPENAI_BASE_URL', server.url);
      vi.stubEnv('OPENAI_API_BASE', server.url);
      vi.stubEnv('OPENAI_API_KEY', 'unused');
      vi.stubEnv('LANGSMITH_TRACING', 'false');
      const { reroll, notices } = await gym();

      const command = `"${python}" -B "${resolve('examples', adapter)}" ${app} ${flag}`;
      const [rollout] = await reroll(command, { folder: resolve('test/support/agents') });

      expect([rollout.stop, rollout.detail]).toEqual(['user-stop', undefined]);
      expect(rollout.messages.slice(2, -1)).toMatchObject([
        { role: 'assistant', calls: [{ name: 'ficha_socio' }] },
        { role: 'tool', text: expect.stringMatching(result) },
        { role: 'assistant', text: 'Vence en mayo, señor.' },
      ]);
      const sent = server.requests.at(-1)!.messages;
      expect(sent[0]).toMatchObject({ role: 'system', content: 'NEW PROMPT' });
      expect(sent.at(-1)!.content).toMatch(result);
      expect(JSON.stringify(sent)).not.toContain(POLICY);
      expect(sent.filter(({ content }) => content?.includes('¿Tramito'))).toHaveLength(1);
      expect(server.requests.filter(({ model }) => model === 'router').length).toBeLessThan(2);
      expect(notices).toEqual([]);
    },
    90_000,
  );
});
