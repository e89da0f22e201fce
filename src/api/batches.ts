import { createReadStream, existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { answerIn } from '../models/ask-for-json';
import { addUsage, NO_USAGE, type Usage } from '../models/chat-model';
import { ModelError } from '../models/model-error';
import { batchLine, isBatchLine, parseBatchOutput } from '../models/openai-batch';
import { AwaitingBatch } from '../scanners/scanner';
import { isAnswered, type AnswerSource } from '../scanners/storing-judge';
import { writeWhole } from '../store/write-whole';
import { scanContents } from './contents';
import { expectedScanUsage, listRequests, runScan, type ScanJob, type ScanProgress } from './scans';
import type { LogService } from './service';
import { recordRuns } from './stored-results';

/** OpenAI's limits on one batch file. */
const MOST_REQUESTS = 50_000;
const MOST_BYTES = 200_000_000;

export interface WrittenBatch {
  estimate: Usage;
  /** Sentences that say what the file holds. */
  contents: string[];
  /** Requests that did not fit in the file, and will be in the next. */
  leftOver: number;
}

export interface ReadBatch {
  progress: ScanProgress[];
  /** How many answers belong to no request for these runs and this judge. */
  unmatched: number;
  /** One message for each line that could not be read. */
  problems: string[];
}

/** Only an earlier batch of requests may be replaced: any other file could be a log, or paid answers. */
async function refuseToOverwrite(path: string): Promise<void> {
  if (!existsSync(path)) return;
  const opening = await text(createReadStream(path, { end: 200 }));
  if (opening !== '' && !isBatchLine(opening))
    throw new Error(`${path} exists, and is not a batch of requests. Choose another file.`);
}

/** Writes the requests that are still unanswered, and sends nothing. */
export async function writeBatch(
  service: LogService,
  jobs: readonly ScanJob[],
  model: string,
  path: string,
): Promise<WrittenBatch> {
  await refuseToOverwrite(path);
  const lines: string[] = [];
  const totals = { bytes: 0, estimate: NO_USAGE, leftOver: 0 };
  await listRequests(service, jobs, { model, isBatch: true }, (request, id) => {
    const line = `${batchLine(id, model, request)}\n`;
    totals.bytes += Buffer.byteLength(line);
    if (lines.length === MOST_REQUESTS || totals.bytes > MOST_BYTES) {
      totals.leftOver++;
      return;
    }
    lines.push(line);
    totals.estimate = addUsage(totals.estimate, expectedScanUsage(request));
  });
  // Request ids contain run keys, so the runs are recorded now, in case the log changes before the
  // answers come.
  await recordRuns(
    service,
    jobs.map(({ ref }) => ref.log),
  );
  await writeWhole(path, lines.join(''));
  const contents = await scanContents(service, jobs);
  return { estimate: totals.estimate, contents, leftOver: totals.leftOver };
}

/** Stores the answers in a batch service's output, which may be partial and in any order. */
export async function readBatch(
  service: LogService,
  jobs: readonly ScanJob[],
  model: string,
  path: string,
  logs: readonly string[],
): Promise<ReadBatch> {
  const { answers, problems } = parseBatchOutput(
    new TextDecoder().decode(await readFile(path)),
    model,
  );
  const unused = new Set(answers.keys());
  const source: AnswerSource = {
    model,
    isBatch: true,
    answer(question, id) {
      const response = answers.get(id);
      unused.delete(id);
      if (!response) throw new AwaitingBatch();
      if (response instanceof ModelError) throw response;
      return Promise.resolve(answerIn(response, question, model));
    },
  };
  await recordRuns(service, logs);
  const progress: ScanProgress[] = [];
  for (const job of jobs) progress.push(await runScan(service, job, source));
  const unmatched = [...unused].filter((id) => !isAnswered(logs, id)).length;
  return { progress, unmatched, problems };
}
