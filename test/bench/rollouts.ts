import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Figure } from './measure';

const ROLLOUTS = 200;
const STEPS = 4;
const CONCURRENCY = 16;
const LATENCY = 250;

/** Times a whole command against a server that takes a fixed time to say nothing of use. */
export async function benchRollouts(folder: string): Promise<Figure[]> {
  const server = createServer((request, response) => {
    request.resume();
    void setTimeout(LATENCY).then(() => {
      response.setHeader('content-type', 'application/json');
      response.end(JSON.stringify({ choices: [{ message: { content: 'Go on.' } }] }));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const log = join(folder, 'rollouts.json');
  copyFileSync('examples/made-up-bike-hire.traj.json', log);
  const options = {
    run: 4,
    samples: ROLLOUTS / 2,
    'max-steps': STEPS,
    'max-overrun': 0,
    concurrency: CONCURRENCY,
    'agent-model': 'fixed',
  };
  const flags = Object.entries(options).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const env = { OPENAI_BASE_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1` };

  const start = performance.now();
  await promisify(execFile)(process.execPath, ['dist/cli.js', 'reroll', log, ...flags], { env });
  const taken = performance.now() - start;
  server.close();
  const ideal = Math.ceil(ROLLOUTS / CONCURRENCY) * STEPS * LATENCY;
  const detail = `${Math.round(taken)} ms, start-up included, against an ideal ${ideal} ms.`;
  return [
    {
      name: `${ROLLOUTS} rollouts at concurrency ${CONCURRENCY}`,
      ratio: taken / ideal,
      target: 'at most 1.15x',
      detail,
    },
  ];
}
