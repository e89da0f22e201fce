import type { Json } from '../../transcript/json';
import type { Outline } from '../bytes/boundary-scanner';
import { gunzip } from '../bytes/gzip';
import { outlineOf } from '../bytes/outline';
import type { SourceFile } from '../bytes/source-file';
import { writeTemporaryFile } from '../bytes/temporary-file';
import { Archive } from '../bytes/zip';
import type { DamageList } from '../damage';
import { objectAt } from '../fields';
import type { Format, TracePiece } from '../format';
import { atif } from '../readers/atif';
import { inspect } from '../readers/inspect';
import { SPAN_FORMATS } from '../readers/spans';
import { tau2 } from '../readers/tau2';
import { toolSandbox } from '../readers/tool-sandbox';
import { firstRecords, recogniseFormat, describeUnknownFormat } from '../recognise';
import { FORMATS } from '../registry';
import { recordsOfEval } from './eval-archive';
import { withSandboxConversations, withSimulationFiles } from './folders';
import { isJobResult, isTrialResult, trialsBeside, withTrial } from './harbor';
import { recordsInOwnFiles, recordsOfOutline, type Records } from './records';
import { keyOfRunList } from './run-lists';
import { asOneRun } from './one-run';
import { indexTraces, recordsOfTraces, type TraceIndex } from './trace-index';
import { firstOtlpSpans, recordParts, spanParts } from './trace-parts';

/** Lists under these keys are split too, so that a large export of traces is never one record. */
const ENVELOPE_KEYS = ['data', 'resourceSpans', 'resource_spans', 'batches', 'spans'];
const LIST_KEYS = [...FORMATS.flatMap((format) => format.listKey ?? []), ...ENVELOPE_KEYS];

const SIGNATURES = { gzip: '1f8b', zip: '504b' };

export const JSON_FAULTS = {
  truncated: 'The file ends before its JSON does. It may be cut off, or still being written.',
  'stray-text': 'Text follows the end of the JSON. Nothing from here on was read.',
};

export interface Contents {
  format: Format;
  records: Records;
  /** The file that ranges and damage count in: the log, or its unpacked copy. */
  text: SourceFile;
  outline?: Outline;
  traces?: TraceIndex;
}

/** What a scan found. One thread passes this to another, which then need not scan the file. */
export interface Layout {
  outline: Outline | undefined;
  /** Set only if every span lies in the log itself. */
  traces: TraceIndex | undefined;
}

/** A tau2, Inspect or Harbor log with no list of runs is its header alone. */
function headerOnly(path: string, records: Records): Omit<Contents, 'text'> | undefined {
  const header = records.count === 1 ? objectAt(firstRecords(records)[0]) : {};
  if ('eval' in header && 'status' in header)
    return { format: inspect, records: recordsInOwnFiles([], () => null, header) };
  if (isJobResult(header) || isTrialResult(header))
    return { format: atif, records: trialsBeside(path, header) };
  const isTau2 = 'tasks' in header && 'environment_info' in objectAt(header.info);
  return isTau2 ? { format: tau2, records: withSimulationFiles(path, header) } : undefined;
}

/** An export may list its runs under a key of its own. */
function contentsUnderKey(
  text: SourceFile,
  whole: Records,
  damage: DamageList,
): Contents | undefined {
  const key = keyOfRunList(whole);
  if (key === undefined) return undefined;
  const outline = outlineOf(text, [key]);
  const records = recordsOfOutline(text, outline, damage);
  const format = recogniseFormat(firstRecords(records));
  return format && { format, records, text, outline };
}

function contentsOfText(
  path: string,
  text: SourceFile,
  outline: Outline,
  damage: DamageList,
): Contents {
  const { listKey, fault } = outline;
  const records = recordsOfOutline(text, outline, damage);
  const spans = firstOtlpSpans(text, outline);
  const otlp = SPAN_FORMATS.find((each) => each.recognises(spans, listKey));
  if (otlp && (fault?.kind !== 'stray-text' || listKey === undefined)) {
    if (fault) damage.note(fault.offset, JSON_FAULTS[fault.kind]);
    return { format: otlp, records, text, outline };
  }
  const isInspect = listKey === inspect.listKey && 'eval' in records.header();
  const format = isInspect ? inspect : recogniseFormat(firstRecords(records), listKey);
  if (listKey !== undefined && format?.listKey !== listKey) {
    // The list may be one field of a run, or of the first of several documents.
    const isEnvelope =
      format && fault?.kind !== 'stray-text' && !recogniseFormat([records.header()]);
    if (!isEnvelope) return contentsOfText(path, text, outlineOf(text, []), damage);
  }

  if (fault) damage.note(fault.offset, JSON_FAULTS[fault.kind]);
  if (format === tau2 && records.count === 0)
    return { format, text, records: withSimulationFiles(path, records.header()) };
  const found = headerOnly(path, records) ?? (format ? { format, records } : undefined);
  if (found) return { ...found, text, outline };
  const listed = contentsUnderKey(text, records, damage);
  if (!listed) throw describeUnknownFormat(text, outline, records);
  return listed;
}

async function withTraces(
  contents: Contents,
  piecesOf: (record: Json) => TracePiece[],
  damage: DamageList,
  keep: (file: SourceFile) => void,
): Promise<Contents> {
  const { format, text, outline, records } = contents;
  const parts =
    outline && SPAN_FORMATS.includes(format) ? spanParts(text, outline) : recordParts(records);
  let traces: TraceIndex = { runs: [], notUnderstood: [] };
  const { file } = await writeTemporaryFile((append) => {
    traces = indexTraces(parts, piecesOf, damage, append);
  });
  keep(file);
  if (traces.runs.length === 0)
    throw new Error('The file holds spans, but none of a model or a tool.');
  return { ...contents, traces, records: recordsOfTraces(traces, text, file) };
}

export function layoutOf({ outline, traces }: Contents): Layout {
  const hasCopies = traces?.runs.some(({ pieces }) => pieces.some(({ isCopy }) => isCopy));
  return { outline, traces: hasCopies ? undefined : traces };
}

/**
 * Finds a log's format and its runs. Throws, saying what was found, if it is no log.
 * @param layout What an earlier scan of the same bytes found.
 * @param keep Is given each further file that is opened, and must close it in the end.
 */
export async function contentsOf(
  path: string,
  original: SourceFile,
  damage: DamageList,
  keep: (file: SourceFile) => void,
  layout?: Layout,
): Promise<Contents> {
  const signature = original.read({ start: 0, end: 2 }).toString('hex');
  let text = original;
  if (signature === SIGNATURES.gzip) {
    const { file, fault } = await gunzip(original);
    keep((text = file));
    if (fault !== undefined)
      damage.note(file.size, `The gzip data cannot be read to its end: ${fault}.`);
  }
  if (text.read({ start: 0, end: 2 }).toString('hex') === SIGNATURES.zip)
    return { format: inspect, text, records: recordsOfEval(await Archive.open(text), damage) };

  const contents = contentsOfText(
    path,
    text,
    layout?.outline ?? outlineOf(text, LIST_KEYS),
    damage,
  );
  const { format, records } = contents;
  if (format.isOneRun) return { ...contents, records: asOneRun(records, damage) };
  if (format === toolSandbox)
    return { ...contents, records: withSandboxConversations(path, records) };
  if (format === atif && records.rangeOf(0))
    return { ...contents, records: withTrial(path, records) };
  if (!format.piecesOf) return contents;
  if (layout?.traces) return { ...contents, records: recordsOfTraces(layout.traces, text) };
  return withTraces(contents, format.piecesOf, damage, keep);
}
