import { counted, excerpt } from '../../transcript/text';

/** Results that are stored beside a log, for runs that it no longer holds. */
export interface UnmatchedResults {
  folder: string;
  runs: number;
  /** The names of those runs that had a name. */
  titles: string[];
  /** The names of the folders that hold the results. */
  collections: string[];
}

/** A folder of results whose log is gone, and which may belong to this log under an earlier name. */
export interface OrphanedFolder {
  path: string;
  /** The log that is gone. */
  log: string;
  /** The share of the folder's runs that this log holds. */
  share: number;
  /** Where this log's results are looked for. */
  expectedPath: string;
}

/** What is stored near a log, and is not shown with any of its runs. */
export interface StoreProblems {
  unmatched: UnmatchedResults | undefined;
  orphanedFolders: OrphanedFolder[];
  /** One message for each of the store's lists of runs that could not be read. */
  unreadable: string[];
}

const MOST_TITLES = 3;

function contentsOf(collection: string): string {
  if (collection.startsWith('user-')) return 'your labels';
  return collection === 'rollouts' || collection === 'rewrites' ? 'rerolls' : "a judge's answers";
}

function describeUnmatched({ folder, runs, titles, collections }: UnmatchedResults): string {
  const contents = new Intl.ListFormat('en').format(new Set(collections.map(contentsOf)));
  const named = titles.slice(0, MOST_TITLES).map((title) => excerpt(title));
  if (titles.length > named.length) named.push('and others');
  const examples = named.length > 0 ? ` (${named.join(', ')})` : '';
  const subject = runs === 1 ? 'That run has' : 'Those runs have';
  return `Not shown: ${contents} for ${counted(runs, 'run')}${examples}. ${subject} been removed from the log, given another id, or edited. The results are kept in ${folder}, and return if you restore the log.`;
}

function describeOrphan({ path, expectedPath }: OrphanedFolder): string {
  return `${path} holds results for runs of this log, but its own log is gone. To use them here, move that folder's contents to ${expectedPath}.`;
}

/** One message for each thing that the user should know of. */
export function describeStoreProblems({
  unmatched,
  orphanedFolders,
  unreadable,
}: StoreProblems): string[] {
  return [
    ...unreadable,
    ...(unmatched ? [describeUnmatched(unmatched)] : []),
    ...orphanedFolders.map(describeOrphan),
  ];
}

export function describeRename(earlierName: string): string {
  return `This log was renamed from ${earlierName}. Its stored results have moved with it.`;
}

export function describeOutOfDateRollouts(count: number): string {
  return `Out of date and not counted: ${counted(count, 'rollout')}. The run that was rerolled now passes, or its expected actions or messages have changed. If you restore the log, the results count again.`;
}
