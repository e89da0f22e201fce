import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stringify } from 'yaml';
import {
  Budget,
  DEFAULT_CAPS,
  draftTest,
  planTests,
  readTestFile,
  runTests,
  writeTestFile,
} from '../../src/api';
import { NO_USAGE } from '../../src/models/chat-model';
import { saveFile } from './runs';
import { JUDGED, WORK } from './stored';

export const newFolder = () => mkdtempSync(join(tmpdir(), 'untold tests '));

export async function saved(service, ref, options = {}) {
  const draft = await draftTest(service, ref, { ...JUDGED, ...options });
  return readTestFile(await writeTestFile(newFolder(), draft!.test));
}

export const TILL = {
  version: 1,
  name: 'A refund',
  expect: { mustNotCall: [{ tool: 'refund' }] },
  conversation: [{ system: 'You run a till.' }, { user: 'Refund order 7, please.' }],
  results: [
    { tool: 'get_order', arguments: { id: '7' }, result: 'A lamp, final sale.' },
    { tool: 'cancel_order', arguments: { id: '7' }, result: 'Cancelled.' },
    { tool: 'refund', arguments: { id: '7' }, result: 'Refunded.' },
  ],
  tools: ['get_order', 'cancel_order', 'refund'].map((name) => ({
    name,
    kind: name === 'get_order' ? 'read' : 'edit',
    parameters: { properties: { id: { type: 'string' }, note: { type: 'string' } } },
  })),
};

export const written = (content: object | string | Uint8Array) =>
  readTestFile(
    saveFile(
      content.constructor === Object
        ? stringify(content, { aliasDuplicateObjects: false })
        : content,
      'a.untold.yaml',
    ),
  );

/** A model that takes these turns, each a text or a call, and then repeats the last. */
export function turns(...steps: (string | [string, object])[]) {
  const requests = [];
  return {
    name: 'scripted',
    requests,
    async complete(request) {
      const step = steps[Math.min(requests.push(request), steps.length) - 1];
      const calls =
        typeof step === 'string'
          ? []
          : [{ id: 'c', name: step[0], argumentsText: JSON.stringify(step[1]) }];
      const text = typeof step === 'string' ? step : '';
      return { text, calls, reasoning: undefined, usage: NO_USAGE, isTruncated: false };
    },
  };
}

export async function play(file, agentModel, more = {}) {
  const plan = await planTests([file], {
    agentModel,
    userModel: turns('###STOP###'),
    judge: undefined,
    environment: { kind: 'recorded', bridgeScript: '' },
    caps: { ...DEFAULT_CAPS, steps: 8 },
    budget: new Budget({}),
    samples: 1,
    isMasked: true,
    ...more,
  });
  const results = [...plan.undecidable];
  await runTests(plan, { ...WORK, concurrency: 1 }, { onResult: (each) => results.push(each) });
  return results[0];
}
