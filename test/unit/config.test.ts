import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readConfigFile } from '../../src/analysis/read-config';
import { createLogService } from '../../src/api';
import { EXAMPLE } from '../support/example';
import { saveFile } from '../support/runs';

const read = (...lines: string[]) => readConfigFile(saveFile(lines.join('\n')));

test('each invalid setting is placed on its line, and the valid ones are kept', () => {
  const { config, errors, toolLines } = read(
    '{ "rules": {',
    '    "false-sucess": "off",',
    '    "cap-hit": "off" },',
    '  "tools": { "pay": "edit",',
    '    "look": "raed" },',
    '  "endpoint": "x" }',
  );
  expect(config.rules).toEqual({ 'cap-hit': 'off' });
  expect(config.tools).toEqual({ pay: { kind: 'edit' } });
  expect(errors.map(({ line }) => line)).toEqual([2, 5, 6]);
  expect(errors[0].message).toBe('There is no rule named "false-sucess".');
  expect([...toolLines]).toEqual([['pay', 4]]);
});

test('a syntax error is placed on its line', () => {
  const { config, errors } = read('{ "tools": { "pay": "edit" }', '  "rules": {} }');
  expect(errors).toEqual([{ line: 2, message: 'This is not valid JSON: comma expected.' }]);
  expect(config.tools).toEqual({ pay: { kind: 'edit' } });
});

test('a log opens with a broken config, but nothing is sent with part of its masking missing', async () => {
  const service = createLogService('dist/worker.js');
  await service.open(EXAMPLE, read('{ "mask": { "feilds": ["passport"] } }'));
  expect(await service.runCount(EXAMPLE)).toBeGreaterThan(0);
  await expect(service.masking(EXAMPLE)).rejects.toThrow('There is no setting named "feilds"');
});

test('any JSON gives valid settings, and an error on a line of the file for the rest', () => {
  const entries = fc.dictionary(fc.constantFrom('cap-hit', 'kind', '__proto__'), fc.jsonValue());
  const section = fc.oneof(entries, fc.jsonValue());
  const settings = fc.oneof(fc.record({ rules: section, tools: section }), fc.jsonValue());
  fc.assert(
    fc.property(settings, (value) => {
      const lines = JSON.stringify(value, null, 1).split('\n');
      for (const { line, message } of read(...lines).errors) {
        expect(line).toBeLessThanOrEqual(lines.length);
        expect(message).not.toContain('cannot be read');
      }
    }),
  );
});
