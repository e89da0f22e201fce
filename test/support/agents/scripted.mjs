// An agent that follows the script in its first argument: for each request, a list of steps.
import { spawn } from 'node:child_process';
import { appendFileSync, readFileSync, writeSync } from 'node:fs';
import process from 'node:process';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers';

const [, , path] = process.argv;
const turns = JSON.parse(readFileSync(path, 'utf8'));
const record = (value) => appendFileSync(`${path}.seen`, `${JSON.stringify(value)}\n`);

for await (const line of createInterface(process.stdin)) {
  record({ pid: process.pid, request: JSON.parse(line) });
  for (const step of turns.length > 1 ? turns.shift() : turns[0]) {
    if (step.messages) process.stdout.write(`${JSON.stringify(step)}\n`);
    if (step.out) process.stdout.write(step.out.repeat(step.times ?? 1));
    if (step.err) writeSync(2, step.err);
    if (step.exit !== undefined) process.exit(step.exit);
    if (step.child) {
      const child = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 60000)'], {
        stdio: 'inherit',
      });
      record({ pid: child.pid });
    }
    if (step.stubborn) {
      process.on('SIGTERM', () => {});
      setTimeout(() => {}, 60_000);
    }
  }
}
