import { expect, test } from 'vitest';
import { untold } from '../support/cli';
import { lines } from '../support/dialects';
import { saveFile } from '../support/runs';

test('a command counts and names what was not understood, and still succeeds', async () => {
  const run = (...roles: string[]) => ({
    messages: roles.map((role) => ({ role, content: 'Hi.' })),
  });
  const log = saveFile(
    lines([run('user'), run('user', 'asistant', 'asistant'), run('user', 'asistant')]),
  );
  const { code, rows, stderr } = await untold(['summary', log, '--json']);
  expect(code).toBe(0);
  expect(rows[0].notUnderstood).toEqual([{ what: 'role "asistant"', count: 3, firstRun: 1 }]);
  expect(stderr).toContain('role "asistant": 3 times, first in run 1');

  const [report, sarif] = await Promise.all([
    untold(['report', log]),
    untold(['check', log, '--format', 'sarif']),
  ]);
  expect(report.stdout).toMatch(/## Not understood[^#]*asistant.*3 times, first in run 1/);
  const [{ toolExecutionNotifications }] = JSON.parse(sarif.stdout).runs[0].invocations;
  expect(toolExecutionNotifications.at(-1).message.text).toBe(
    'Not understood: role "asistant": 3 times, first in run 1',
  );
});
