import { isAbsolute, relative, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { version } from '../../package.json';
import type { SourceRange } from '../formats/bytes/source-map';
import { RULES } from '../rules/registry';
import type { Finding } from '../rules/rule';
import { groupBy } from '../transcript/group-by';
import type { RunRef } from '../transcript/refs';
import type { Site } from '../transcript/site';

export type FindingRow = Finding & RunRef & { id: string | null };

/** Whether every log could be read, and what was not checked in them. */
export interface Coverage {
  isWhole: boolean;
  notChecked: readonly string[];
  /** A line for each kind of thing that a log's reader does not know. */
  notUnderstood: readonly { log: string; line: string }[];
}

/** Finds where sites of a log's runs stand in its file. */
type Locate = (
  log: string,
  sites: (Site & { run: number })[],
) => Promise<(SourceRange | undefined)[]>;

interface SarifRule {
  id: string;
  shortDescription: { text: string };
}

const LEVELS = { error: 'error', warning: 'warning', info: 'note' };

/**
 * The URI is relative if possible, since code scanning matches results to files by their path in
 * the checkout.
 */
function uriOf(path: string): string {
  const nearby = relative('.', path);
  if (nearby.startsWith('..') || isAbsolute(nearby)) return pathToFileURL(path).href;
  return nearby.split(sep).map(encodeURIComponent).join('/');
}

/** SARIF reads brackets as links and braces as placeholders. */
function plain(text: string): { text: string } {
  return { text: text.replace(/[[\]\\]/g, '\\$&').replace(/[{}]/g, '$&$&') };
}

function locationOf(path: string, range: SourceRange | undefined): object {
  const region = range && {
    startLine: range.start.line,
    startColumn: range.start.column,
    endLine: range.end.line,
    endColumn: range.end.column,
  };
  return { physicalLocation: { artifactLocation: { uri: uriOf(path) }, region } };
}

/** The built-in rules, and each check of the user's that has a finding. */
function rulesOf(rows: readonly FindingRow[]): SarifRule[] {
  const descriptions = new Map(RULES.map(({ name, description }) => [name, description]));
  for (const { rule, asked } of rows) if (asked) descriptions.set(rule, asked.question);
  return [...descriptions].map(([id, text]) => ({ id, shortDescription: { text } }));
}

async function resultsIn(
  locate: Locate,
  path: string,
  rows: readonly FindingRow[],
  rules: readonly SarifRule[],
): Promise<object[]> {
  const sites = rows.flatMap((row) =>
    [row, ...row.evidence].map((site) => ({ ...site, run: row.run })),
  );
  const ranges = (await locate(path, sites)).reverse();
  return rows.map(({ rule, severity, message, evidence, run, id, index, firstEdit, source }) => ({
    ruleId: rule,
    ruleIndex: rules.findIndex((each) => each.id === rule),
    level: LEVELS[severity],
    message: plain(message),
    locations: [locationOf(path, ranges.pop())],
    relatedLocations: evidence.map(({ note }, position) => ({
      id: position,
      message: plain(note),
      ...locationOf(path, ranges.pop()),
    })),
    properties: { run, id, index, firstEdit, source },
  }));
}

export async function sarifOf(
  rows: readonly FindingRow[],
  locate: Locate,
  { isWhole, notChecked, notUnderstood }: Coverage,
): Promise<object> {
  const byLog = [...groupBy(rows, ({ log }) => log)];
  const rules = rulesOf(rows);
  const results = await Promise.all(byLog.map(([log, own]) => resultsIn(locate, log, own, rules)));
  const toolExecutionNotifications = [
    ...notChecked.map((line) => ({ level: 'warning', message: plain(`Not checked in ${line}`) })),
    ...notUnderstood.map(({ log, line }) => ({
      level: 'warning',
      message: plain(`Not understood: ${line}`),
      locations: [locationOf(log, undefined)],
    })),
  ];
  return {
    $schema:
      'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Untold', version, rules } },
        invocations: [{ executionSuccessful: isWhole, toolExecutionNotifications }],
        columnKind: 'utf16CodeUnits',
        results: results.flat(),
      },
    ],
  };
}
