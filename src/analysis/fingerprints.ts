import { objectAt } from '../formats/fields';
import type { RunDraft } from '../formats/format';
import type { LogFile } from '../formats/log-file';
import type { Fingerprint, RecordHashes } from '../store/known-runs';
import { earlierHashes, hashConversation } from '../store/conversation-hash';
import { contentKey } from '../store/store';
import type { PresentRun } from './match-runs';

export function fingerprintOf(draft: RunDraft): Fingerprint {
  const { id, task, trial, messages, outcome = 'ungraded', expected } = draft;
  return {
    name: { id, task, trial },
    state: { ...hashConversation(messages), outcome, expected: expected && contentKey(expected) },
  };
}

/** The hashes by which the runs of one log are recognised. Each is worked out once, when it is first needed. */
export class Fingerprints {
  private readonly fingerprints = new Map<number, Fingerprint>();
  private readonly records = new Map<number, RecordHashes>();

  constructor(private readonly file: LogFile) {}

  positions(): number[] {
    return Array.from({ length: this.file.runCount }, (_, position) => position);
  }

  /** Caches a fingerprint that was computed while the run was read for another purpose. */
  remember(position: number, fingerprint: Fingerprint): void {
    this.fingerprints.set(position, fingerprint);
  }

  /** Throws if the run cannot be read. */
  of(position: number): Fingerprint {
    const fingerprint = this.fingerprints.get(position) ?? fingerprintOf(this.file.draft(position));
    this.fingerprints.set(position, fingerprint);
    return fingerprint;
  }

  recordOf(position: number): RecordHashes {
    const hashes = this.records.get(position) ?? this.hashRecord(position);
    this.records.set(position, hashes);
    return hashes;
  }

  recordIfHashed(position: number): RecordHashes | undefined {
    return this.records.get(position);
  }

  /** Undefined for a run that cannot be read, which is reported as damage. */
  runAt(position: number): PresentRun | undefined {
    try {
      return {
        ...this.of(position),
        position,
        record: () => this.recordOf(position),
        earlierHashes: (lengths) => earlierHashes(this.file.draft(position).messages, lengths),
      };
    } catch {
      return undefined;
    }
  }

  runs(): PresentRun[] {
    return this.positions().flatMap((position) => this.runAt(position) ?? []);
  }

  private hashRecord(position: number): RecordHashes {
    const record = this.file.record(position);
    const { format } = this.file;
    const session = format.identityOf?.(record);
    return {
      content: contentKey(format.keyFields?.map((key) => objectAt(record)[key]) ?? record),
      session: session === undefined ? undefined : contentKey(session),
    };
  }
}
