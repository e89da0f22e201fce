/** Names a run among all the open logs. */
export interface RunRef {
  /** The log's path. */
  log: string;
  run: number;
}

/** Names a run or, if `rollout` is set, one of its rollouts. */
export interface RunAddress extends RunRef {
  rollout?: string | undefined;
}

export function refOf({ log, run }: RunRef): RunRef {
  return { log, run };
}

export function refKey({ log, run }: RunRef): string {
  return `${run} ${log}`;
}

/** Removes repeated runs, and keeps the order. */
export function distinctRefs(refs: readonly RunRef[]): RunRef[] {
  return [...new Map(refs.map((ref) => [refKey(ref), refOf(ref)])).values()];
}
