// Measures speed as ratios to a peer: npm run bench [-- NAME...]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { benchEditor } from './editor';
import { SEED } from './logs';
import { printFigure, type Figure } from './measure';
import {
  benchFolder,
  benchHuge,
  benchInspect,
  benchLarge,
  benchScaling,
  benchStart,
  benchTraces,
} from './reading';
import { benchRollouts } from './rollouts';

const BENCHMARKS: Record<string, (folder: string) => Figure[] | Promise<Figure[]>> = {
  start: benchStart,
  large: benchLarge,
  traces: benchTraces,
  folder: benchFolder,
  huge: benchHuge,
  scaling: benchScaling,
  inspect: benchInspect,
  editor: benchEditor,
  rollouts: benchRollouts,
};

async function main(): Promise<void> {
  const wanted = process.argv.slice(2);
  const folder = mkdtempSync(join(tmpdir(), 'untold-bench-'));
  console.log(`Logs are made from ${SEED}.`);
  try {
    for (const [name, bench] of Object.entries(BENCHMARKS)) {
      if (wanted.length === 0 || wanted.includes(name)) (await bench(folder)).forEach(printFigure);
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}

void main();
