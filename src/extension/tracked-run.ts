import type { LogService } from '../api/service';
import type { RunRef } from '../transcript/refs';

/** A run that can be found again after its log has been rewritten or renamed. `run` is where it was. */
export interface TrackedRun extends RunRef {
  identity: string;
}

/** A tab that version 0.1 opened, or another extension's command, names a run by its position alone. */
export type MaybeTracked<Ref extends RunRef> = Ref & { identity?: string | undefined };

export const RUN_IS_GONE = 'That run is no longer in its log, or its messages have been changed.';

export async function track(service: LogService, { log, run }: RunRef): Promise<TrackedRun> {
  return { log, run, identity: await service.runIdentity({ log, run }) };
}
