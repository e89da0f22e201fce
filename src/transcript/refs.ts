/** Names a run among all the open logs. */
export interface RunRef {
  /** The log's path. */
  log: string;
  run: number;
}

/** A run or, where `rollout` is set, that rollout of it. */
export interface RunAddress extends RunRef {
  rollout?: string | undefined;
}

export function refOf({ log, run }: RunRef): RunRef {
  return { log, run };
}

export function refKey({ log, run }: RunRef): string {
  return `${run} ${log}`;
}

/** Each run once, in the order of first mention. */
export function distinctRefs(refs: readonly RunRef[]): RunRef[] {
  return [...new Map(refs.map((ref) => [refKey(ref), refOf(ref)])).values()];
}
