import { groupBy } from '../../transcript/group-by';
import { callsOf, type Run, type ToolCall, type ToolKind } from '../../transcript/run';

/** Where a tool's kind comes from, the most trusted first. */
const KIND_SOURCES = ['config', 'known', 'review', 'guess'] as const;
export type KindSource = (typeof KIND_SOURCES)[number];

export const KIND_MEANINGS: Record<ToolKind, string> = {
  read: 'looks something up',
  edit: 'changes something',
  think: "holds the agent's private notes",
  handoff: 'passes the user to a person',
  other: 'does something else, and changes nothing',
};

/** A tool that a run called, with its kind and where that kind came from. */
export interface ToolUse {
  name: string;
  kind: ToolKind;
  source: KindSource;
}

/** One tool, over many runs. */
export interface ToolSummary {
  name: string;
  /** Undefined if its calls were given different kinds, as calls to a shell often are. */
  kind: ToolKind | undefined;
  kinds: ToolKind[];
  source: KindSource;
  runs: number;
}

/** `reviewed` is `logged` with the tool kinds that a review found, if it has a review. */
export function toolUsesOf(logged: Run, reviewed: Run): ToolUse[] {
  const sourceOf = (call: ToolCall, position: number): KindSource => {
    if (call.kindIsGuess) return 'guess';
    if (callsOf(logged)[position]?.kindIsGuess) return 'review';
    return Object.hasOwn(logged.domain, call.name) ? 'config' : 'known';
  };
  const uses = new Map<string, ToolUse>();
  for (const [position, call] of callsOf(reviewed).entries()) {
    const { name, kind } = call;
    uses.set(`${kind} ${name}`, { name, kind, source: sourceOf(call, position) });
  }
  return [...uses.values()];
}

/** Each tool by name, with the kinds that its most trusted source gives it. */
export function summariseTools(runs: readonly { tools: readonly ToolUse[] }[]): ToolSummary[] {
  const uses = runs.flatMap(({ tools }, run) => tools.map((use) => ({ ...use, run })));
  const summaries = [...groupBy(uses, ({ name }) => name)].map(([name, own]): ToolSummary => {
    const source = KIND_SOURCES.find((each) => own.some((use) => use.source === each)) ?? 'guess';
    const kinds = [...new Set(own.filter((use) => use.source === source).map(({ kind }) => kind))];
    const kind = kinds.length === 1 ? kinds[0] : undefined;
    return { name, kind, kinds, source, runs: new Set(own.map(({ run }) => run)).size };
  });
  return summaries.sort((a, b) => (a.name < b.name ? -1 : 1));
}

/**
 * The kind to offer for saving. A guess of `other` is not offered: it only means that no kind
 * fitted, and once saved it would override a review.
 */
export function suggestedKind({ kind, source }: ToolSummary): ToolKind | undefined {
  return kind === 'other' && source === 'guess' ? undefined : kind;
}

export function isUnconfirmed({ source }: ToolSummary): boolean {
  return source === 'review' || source === 'guess';
}
