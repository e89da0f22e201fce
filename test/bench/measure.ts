import { spawnSync } from 'node:child_process';

export interface Figure {
  name: string;
  /** Untold's time over its peer's, in the same run. */
  ratio: number;
  target: string;
  detail: string;
}

export function printFigure({ name, ratio, target, detail }: Figure) {
  console.log(`${name}: ${ratio.toFixed(2)}x (target ${target}). ${detail}`);
}

const REPORT_USAGE = './test/bench/report-usage.cjs';

/** Runs a whole Node process. Its processor time is that of all its threads. */
export function timeNode(args: string[], { openFiles }: { openFiles?: number } = {}) {
  const command = [process.execPath, '--require', REPORT_USAGE, ...args];
  const [program, ...values] = openFiles
    ? ['sh', '-c', `ulimit -n ${openFiles} && exec "$@"`, 'sh', ...command]
    : command;
  const start = performance.now();
  const { status, stderr } = spawnSync(program, values, {
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
  });
  const seconds = (performance.now() - start) / 1000;
  // `check` exits with 1 when it finds something.
  if (status !== 0 && status !== 1) throw new Error(stderr);
  const usage = JSON.parse(stderr.split('USAGE').at(-1)!);
  return {
    seconds,
    cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
    megabytes: Math.round((usage.maxRSS * 1024) / 1e6),
  };
}

export const timeUntold = (...args: string[]) =>
  timeNode(['dist/cli.js', ...args, '--json']).seconds;

export function median(values: number[]) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** Takes the two in turn, so that both meet the same load, and compares their medians. */
export function race(
  name: string,
  target: string,
  ours: () => number,
  theirs: () => number,
  rounds = 5,
): Figure {
  const times = Array.from({ length: rounds }, () => [ours(), theirs()]);
  const [mine, peer] = [0, 1].map((side) => median(times.map((pair) => pair[side])));
  return {
    name,
    target,
    ratio: mine / peer,
    detail: `${mine.toFixed(2)} s against ${peer.toFixed(2)} s.`,
  };
}

type Usage = ReturnType<typeof timeNode>;

/** As `race`, with the processor time and the peak memory beside the time on the clock. */
export function raceProcesses(
  name: string,
  target: string,
  ours: () => Usage,
  theirs: () => Usage,
  rounds: number,
): Figure {
  const pairs = Array.from({ length: rounds }, () => [ours(), theirs()]);
  const medians = (key: keyof Usage) =>
    [0, 1].map((side) => median(pairs.map((pair) => pair[side][key])));
  const compared = (key: keyof Usage, digits: number) =>
    medians(key)
      .map((value) => value.toFixed(digits))
      .join(' against ');
  const [mine, peer] = medians('seconds');
  return {
    name,
    target,
    ratio: mine / peer,
    detail: `Seconds ${compared('seconds', 2)}; CPU seconds ${compared('cpuSeconds', 2)}; peak MB ${compared('megabytes', 0)}.`,
  };
}
