import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Writes a one-file extension that runs beside Untold. */
export function writeExtension(folder: string, manifest: object, source: string) {
  const common = { publisher: 'test', version: '1.0.0', main: 'main.js' };
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ ...common, ...manifest }));
  writeFileSync(join(folder, 'main.js'), source);
}
