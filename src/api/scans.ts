import { askForJson, requestFor } from '../models/ask-for-json';
import type { Budget } from '../models/budget';
import {
  addUsage,
  NO_USAGE,
  type ChatModel,
  type ChatRequest,
  type SampleRequest,
  type Usage,
} from '../models/chat-model';
import { concurrently, type WorkOptions } from '../models/concurrently';
import { isLocalFault } from '../models/model-error';
import { tokensOfRequest } from '../models/token-estimate';
import { maskingJudge } from '../scanners/masking/masking-judge';
import { scannerFor, type ScannerChoice } from '../scanners/registry';
import { AwaitingBatch, type Scan } from '../scanners/scanner';
import { JUDGE_ANSWERS, resultsOfScanner, SKIPPED_SCANS } from '../scanners/stored-results';
import { storingJudge, type AnswerSource } from '../scanners/storing-judge';
import type { RunState } from '../store/run-state';
import { contentKey, Store } from '../store/store';
import { groupBy } from '../transcript/group-by';
import { distinctRefs, type RunRef } from '../transcript/refs';
import { counted } from '../transcript/text';
import { scanContents } from './contents';
import type { Proposal } from './proposal';
import type { LogService } from './service';
import { recordRuns } from './stored-results';

/** The usual length of a judge's answer about one run, without any reasoning. */
const TOKENS_OF_AN_ANSWER = 400;

/** One scanner's reading of one run. */
export interface ScanJob {
  ref: RunRef;
  scanner: ScannerChoice;
}

/** A scanner, or `checks` for the questions that each log's configuration has saved. */
export type WantedScan = ScannerChoice | 'checks';

export type ScanStatus =
  | { status: 'done'; dropped: number }
  | { status: 'skipped'; reason: string }
  /** Its request is in a batch whose answers have not been read. */
  | { status: 'waiting' };

export type ScanProgress = ScanJob & ScanStatus;

/** What is left to do, for a front end to show and have confirmed. */
export interface ScanPlan extends Proposal {
  model: string;
  jobs: ScanJob[];
}

interface Attempt {
  scan: Scan<object> | undefined;
  store: Store;
  runKey: string;
  runState: RunState;
}

/**
 * Runs a scanner, and stores the judge's answers but not the result. `scan` is undefined if it is
 * waiting for a batch.
 */
async function attempt(
  service: LogService,
  { ref, scanner: choice }: ScanJob,
  source: AnswerSource,
): Promise<Attempt> {
  const scanner = scannerFor(choice);
  // These are requested together, so that a change to the log between them cannot store an answer
  // under the wrong run.
  const [run, { keys, states }] = await Promise.all([service.run(ref), service.storageOf(ref)]);
  const [store, runKey] = [new Store(ref.log), keys.scans];
  const about = { store, runKey, runState: states.now };
  const judge = storingJudge(source, scanner, store, runKey);
  const masking = await service.masking(ref.log);
  try {
    const scan = await scanner.scan(run, maskingJudge(judge, run, masking));
    return { scan, ...about };
  } catch (error) {
    if (error instanceof AwaitingBatch) return { scan: undefined, ...about };
    if (!isLocalFault(error)) throw error;
    return { scan: { skipped: error.message }, ...about };
  }
}

/** Runs one job, and stores its result or the reason why there is none. */
export async function runScan(
  service: LogService,
  job: ScanJob,
  source: AnswerSource,
): Promise<ScanProgress> {
  const { scan, store, runKey, runState } = await attempt(service, job, source);
  if (!scan) return { ...job, status: 'waiting' };
  const scanner = scannerFor(job.scanner);
  const { question } = scanner;
  const judge = source.model;
  const createdAt = new Date().toISOString();
  if ('skipped' in scan) {
    const skip = { scanner: scanner.id, question, judge, createdAt, reason: scan.skipped };
    await store.write(SKIPPED_SCANS, runKey, contentKey([question ?? scanner.id, judge]), skip);
    return { ...job, status: 'skipped', reason: scan.skipped };
  }
  const { result, dropped = 0 } = scan;
  const asked = { judge, promptVersion: scanner.version, runState, question };
  const value = { ...result, ...asked, createdAt, dropped };
  await store.write(resultsOfScanner(scanner), runKey, contentKey(asked), value);
  return { ...job, status: 'done', dropped };
}

/** Calls `onRequest` once for each request that the jobs still need. Nothing is sent or stored. */
export async function listRequests(
  service: LogService,
  jobs: readonly ScanJob[],
  { model, isBatch }: Omit<AnswerSource, 'answer'>,
  onRequest: (request: ChatRequest, id: string) => void,
): Promise<void> {
  const listed = new Set<string>();
  const answer: AnswerSource['answer'] = (question, id) => {
    if (!listed.has(id)) onRequest(requestFor(question), id);
    listed.add(id);
    return Promise.reject(new AwaitingBatch());
  };
  for (const job of jobs) await attempt(service, job, { model, isBatch, answer });
}

async function scannersOf(
  service: LogService,
  log: string,
  wanted: readonly WantedScan[],
): Promise<ScannerChoice[]> {
  const checks = wanted.includes('checks') ? await service.savedChecks(log) : [];
  const questions = new Set(checks.map(({ question }) => question));
  const named = wanted.filter((each) => each !== 'checks');
  return [...named, ...[...questions].map((question) => ({ question }))];
}

/** The scans of these runs that this judge has not done yet. */
export async function scansLeft(
  service: LogService,
  refs: readonly RunRef[],
  scanners: readonly WantedScan[],
  model: string,
): Promise<ScanJob[]> {
  const jobs: ScanJob[] = [];
  for (const [log, ofLog] of groupBy(refs, (ref) => ref.log)) {
    const choices = await scannersOf(service, log, scanners);
    for (const ref of ofLog) {
      for (const scanner of choices) {
        if (!(await service.isScanned(ref, scanner, model))) jobs.push({ ref, scanner });
      }
    }
  }
  return jobs;
}

export function expectedScanUsage(request: ChatRequest): Usage {
  return { requests: 1, inputTokens: tokensOfRequest(request), outputTokens: TOKENS_OF_AN_ANSWER };
}

export async function planScans(
  service: LogService,
  refs: readonly RunRef[],
  scanners: readonly WantedScan[],
  model: string,
): Promise<ScanPlan> {
  const jobs = await scansLeft(service, refs, scanners, model);
  const first: SampleRequest[] = [];
  let estimate = NO_USAGE;
  for (const [, sameKind] of groupBy(jobs, ({ scanner }) => JSON.stringify(scanner))) {
    const before = estimate.requests;
    await listRequests(service, sameKind, { model, isBatch: false }, (request) => {
      if (estimate.requests === before) first.push({ model, request });
      estimate = addUsage(estimate, expectedScanUsage(request));
    });
  }
  return {
    model,
    jobs,
    work: counted(distinctRefs(jobs.map(({ ref }) => ref)).length, 'run'),
    estimate,
    models: [`Judge: ${model}.`],
    contents: await scanContents(service, jobs),
    samples: () => Promise.resolve(first),
  };
}

/** Sends the jobs to a judge, and stores each result as it arrives. */
export async function runScans(
  service: LogService,
  { jobs, estimate }: ScanPlan,
  model: ChatModel,
  budget: Budget,
  work: WorkOptions,
  onProgress: (progress: ScanProgress) => void,
): Promise<void> {
  await recordRuns(
    service,
    jobs.map(({ ref }) => ref.log),
  );
  budget.expect(estimate);
  const judge = budget.metered(model);
  await concurrently(jobs, work, async (job, signal) => {
    const source: AnswerSource = {
      model: judge.name,
      isBatch: false,
      answer: (question) => askForJson(judge, question, signal),
    };
    // The scan takes a lock, so that a second process finds the answers stored, and does not pay
    // for them again.
    const { keys } = await service.storageOf(job.ref);
    const name = contentKey([job.scanner, judge.name]);
    const scan = (): Promise<ScanProgress> => runScan(service, job, source);
    onProgress(
      await new Store(job.ref.log).exclusively(JUDGE_ANSWERS, keys.scans, name, signal, scan),
    );
  });
}

/** Some of the runs, spread over the logs. It is the same each time, and a larger sample extends it. */
export function sampleOf(refs: readonly RunRef[], size: number): RunRef[] {
  const ranked = refs.map((ref, position) => ({ ref, position, rank: contentKey(position) }));
  return ranked
    .sort((a, b) => (a.rank < b.rank ? -1 : 1))
    .slice(0, size)
    .sort((a, b) => a.position - b.position)
    .map(({ ref }) => ref);
}
