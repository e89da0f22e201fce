import { KNOWN_TOOLS } from './known-tools';
import { memoize, memoizeByWord } from './memoize';
import type { Action, Run, ToolKind, ToolSchema } from './run';
import { identifierWords } from './text';
import { wordSet } from './words';

const READ_VERBS = wordSet(`browse check describe fetch find get glob grep inspect list locate look
  lookup query quote read retrieve search show track validate verify view`);

const EDIT_VERBS = wordSet(`accept activate add adjust amend apply approve assign buy cancel close
  create deactivate decline delete disable edit enable enrol enroll erase extend freeze grant insert
  install invite make mark modify move pause publish purge put reactivate redeem redirect register
  reinstate reject remove rename renew reopen replace reschedule reserve reset restart restore resume
  revoke save sell send set submit subscribe suspend terminate toggle turn unblock unfreeze unlock
  unsubscribe update upsert void waive withdraw write`);

/** These verbs are also nouns: `order_card` changes something, but `order_status` does not. */
const EDIT_VERBS_OR_NOUNS = wordSet(`archive block book change charge credit deposit downgrade drop
  exchange file issue lock open order pay payout place post purchase raise record refund request
  return schedule start stop swap switch transfer upgrade upload`);

const READ_NOUNS = wordSet(`availability details eligibility history info information list
  lookup overview policy search status summary`);

const OWN_KINDS = new Map<string, ToolKind>([
  ['think', 'think'],
  ['reflect', 'think'],
  ['escalate', 'handoff'],
  ['handoff', 'handoff'],
]);

const HANDOFF_NAME = /\b(?:transfer|hand|connect)\b.*\b(?:humans?|agents?|staff|specialist)\b/;
/** In these names the first verb suggests the wrong kind, as in `check_in` and `open_file`. */
const EDITING_NAME = /^check (?:in|out)\b|\b(?:and|or) (?:create|update|replace|delete|book)\b/;
const READING_NAME = /\bopen (?:file|page|url|link|browser)\b/;
const DESCRIPTION_VERB = /^\W*(?:(?:use )?(?:this )?(?:tool |function )?(?:to |will )?)([a-z]+) /i;
const LONGEST_NAME = 200;

function kindOfVerb(word: string): ToolKind | undefined {
  if (READ_VERBS.has(word)) return 'read';
  return EDIT_VERBS.has(word) ? 'edit' : OWN_KINDS.get(word);
}

/** Guesses a tool's kind from its name. If `isClear` is true, the description is not consulted. */
const guessFromName = memoizeByWord((name): { kind: ToolKind; isClear: boolean } => {
  const words = identifierWords(name.slice(0, LONGEST_NAME));
  const phrase = words.join(' ');
  if (HANDOFF_NAME.test(phrase)) return { kind: 'handoff', isClear: true };
  if (EDITING_NAME.test(phrase)) return { kind: 'edit', isClear: false };
  if (READING_NAME.test(phrase)) return { kind: 'read', isClear: false };
  // The first verb decides: `get_refund_status` reads, and `crm_update_list` edits.
  const kind = words.map(kindOfVerb).find((each) => each !== undefined);
  if (kind) return { kind, isClear: kind !== 'read' };
  if (READ_NOUNS.has(words.at(-1) ?? '')) return { kind: 'read', isClear: false };
  const mayEdit = words.slice(0, -1).some((word) => EDIT_VERBS_OR_NOUNS.has(word));
  return { kind: mayEdit || EDIT_VERBS_OR_NOUNS.has(phrase) ? 'edit' : 'other', isClear: false };
});

/** Guesses a tool's kind from the verb that opens its description, as in "Blocks a card". */
function guessFromDescription(description: string, ofName: ToolKind): ToolKind | undefined {
  const word = DESCRIPTION_VERB.exec(description)?.[1]?.toLowerCase() ?? '';
  const forms = [word, word.replace(/s$/, ''), word.replace(/es$/, '')];
  const kind = forms.map(kindOfVerb).find((each) => each !== undefined);
  if (kind) return kind;
  // A word that may be a noun ("Order history") counts only if the name gave no kind. "Returns"
  // never counts, since it usually describes the result.
  const isEdit = forms.some((form) => form !== 'return' && EDIT_VERBS_OR_NOUNS.has(form));
  return isEdit && ofName === 'other' ? 'edit' : undefined;
}

function guessKind(name: string, description = ''): ToolKind {
  const { kind, isClear } = guessFromName(name);
  return isClear ? kind : (guessFromDescription(description, kind) ?? kind);
}

/**
 * The kind that MCP's hints give. A handoff or think tool keeps its kind, whatever the hints say.
 */
function annotatedKind({ name, annotations }: ToolSchema): ToolKind | undefined {
  const { readOnlyHint, destructiveHint } = annotations ?? {};
  if (readOnlyHint === undefined && destructiveHint !== true) return undefined;
  const { kind } = guessFromName(name);
  if (kind === 'handoff' || kind === 'think') return kind;
  return readOnlyHint ? 'read' : 'edit';
}

const schemasByName = memoize(
  (tools: readonly ToolSchema[]) => new Map(tools.map((tool) => [tool.name, tool])),
);

/** A tool's kind: from the user, else the log's annotations, else a known benchmark, else a guess. */
export function classifyTool(
  name: string,
  { domain, tools }: Pick<Run, 'domain' | 'tools'>,
): Omit<Action, 'name' | 'arguments'> {
  const configured = Object.hasOwn(domain, name) ? domain[name] : undefined;
  if (configured) return { ...configured, kindIsGuess: false };
  const schema = schemasByName(tools).get(name);
  const known = Object.hasOwn(KNOWN_TOOLS, name) ? KNOWN_TOOLS[name] : undefined;
  const kind = (schema && annotatedKind(schema)) ?? known?.kind;
  if (kind) return { ...known, kind, kindIsGuess: false };
  return { kind: guessKind(name, schema?.description), kindIsGuess: true };
}
