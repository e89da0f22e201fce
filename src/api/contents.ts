import { urlOfServer } from '../reroll/environments/environment';
import { usesProgram, type EnvironmentChoice } from '../reroll/environments/registry';
import { describeMasking } from '../scanners/masking/notice';
import type { ScannerChoice, ScannerName } from '../scanners/registry';
import type { RunRef } from '../transcript/refs';
import { excerpt } from '../transcript/text';
import type { LogService } from './service';

// What each kind of request holds, in the words that the user agrees to.

const PROBE_CONTENTS =
  "Marking disclosures sends a run's system prompt and what the user and the agent said to each other, but no tool calls or results.";

const SCAN_CONTENTS: Record<ScannerName, string> = {
  review:
    "A review sends a run's system prompt, messages, tool descriptions, tool calls and tool results. For a failed benchmark run it also sends the grade, the task and what it expects.",
  probe: PROBE_CONTENTS,
  secondProbe: PROBE_CONTENTS,
  unquotedProbe: PROBE_CONTENTS,
};

const QUESTION_CONTENTS =
  "Each question is sent with a run's system prompt, messages, tool descriptions, tool calls and tool results.";

const REWRITE_CONTENTS =
  "A rewrite sends the run's system prompt, tool descriptions, messages, tool calls and tool results as far as the reply, and any replies of a passing run that told its user more.";

const BRIEF_CONTENTS =
  'Writing a brief sends what the user and the agent said to each other, but no tool calls or results.';

const SCORING_CONTENTS =
  "Scoring sends the judge the mistake that is being studied, and each rollout's system prompt, messages, tool descriptions, tool calls and tool results.";

const SIMULATION_CONTENTS =
  "Simulating a tool result sends the system prompt, the tool's schema, the run's calls and results, and a few calls and results from other runs of the log. The estimate assumes that half of the calls need it.";

const ROLLOUT_CONTENTS = [
  "A rollout sends the run's system prompt, task, messages, tool schemas, tool calls and tool results, as far as the place where it starts, and then each new result.",
  'Rollouts mask nothing: the agent and its tools need the real values, personal data included.',
];

const TOOLS_FROM_PROGRAM =
  "The environment's own tool schemas are sent. They are unknown until it starts, so the estimate and a shown request go by the log's.";

async function maskingNotice(service: LogService, { log }: RunRef): Promise<string> {
  return describeMasking((await service.masking(log)) !== undefined);
}

function contentsOf(scanner: ScannerChoice): string[] {
  if (typeof scanner === 'string') return [SCAN_CONTENTS[scanner]];
  return [QUESTION_CONTENTS, `Question: ${excerpt(scanner.question, 200)}`];
}

export async function scanContents(
  service: LogService,
  jobs: readonly { ref: RunRef; scanner: ScannerChoice }[],
): Promise<string[]> {
  if (!jobs[0]) return [];
  const contents = new Set(jobs.flatMap(({ scanner }) => contentsOf(scanner)));
  return [...contents, await maskingNotice(service, jobs[0].ref)];
}

export async function rewriteContents(service: LogService, ref: RunRef): Promise<string[]> {
  return [REWRITE_CONTENTS, await maskingNotice(service, ref)];
}

export async function briefContents(service: LogService, ref: RunRef): Promise<string[]> {
  return [BRIEF_CONTENTS, await maskingNotice(service, ref)];
}

export async function scoringContents(service: LogService, ref: RunRef): Promise<string[]> {
  return [SCORING_CONTENTS, await maskingNotice(service, ref)];
}

export async function simulationContents(service: LogService, ref: RunRef): Promise<string[]> {
  return [SIMULATION_CONTENTS, await maskingNotice(service, ref)];
}

/** A command line is not shown, since it may hold a key. */
function describeMcpCalls({ mcpServer = '', allowedTools = [] }: EnvironmentChoice): string {
  const server = urlOfServer(mcpServer)?.origin ?? 'your MCP server';
  const allowed = allowedTools.length > 0 ? `, and ${allowedTools.join(', ')},` : '';
  return `Tool calls go to ${server}. Only the tools that it marks as read-only${allowed} run unasked.`;
}

export function rolloutContents(environment: EnvironmentChoice): string[] {
  const contents = [...ROLLOUT_CONTENTS];
  if (usesProgram(environment.kind)) contents.push(TOOLS_FROM_PROGRAM);
  if (environment.kind === 'mcp') contents.push(describeMcpCalls(environment));
  return contents;
}

export function testContents(
  environment: EnvironmentChoice,
  isJudged: boolean,
  isMasked: boolean,
): string[] {
  const contents = [
    "A sample sends the test's conversation, brief, tools and results, as the file has them.",
  ];
  if (isJudged)
    contents.push(
      'The judge gets each sample, and the expectations that are in words.',
      describeMasking(isMasked),
    );
  if (environment.kind === 'mcp') contents.push(describeMcpCalls(environment));
  return contents;
}
