import type { MessageDraft } from '../../transcript/conversation';
import { parseStructure, type JsonObject } from '../../transcript/json';
import { asText, objectAt } from '../fields';

export type Verdict = Pick<MessageDraft, 'isError' | 'isSuccess'>;

const EXIT_CODE = /^(?:Exit code: |Process exited with code )(-?\d+)/m;
/** What Codex answers in place of a call that it did not run, or did not finish. */
const NOT_RUN =
  /^(?:(?:exec command|patch) rejected|user (?:rejected|cancell?ed) MCP tool call|aborted(?: by user|$)|Rejected\(|(?:apply_patch verification|exec_command|Script) failed|Wall time: .*\naborted by user)/;

function verdictOfExitCode(code: number): Verdict {
  return code === 0 ? { isSuccess: true } : { isError: true };
}

/** How a call ended, by the fields of its item or of the event that marks its end. */
export function verdictIn({ status, exit_code, success, result, error }: JsonObject): Verdict {
  const { Err, Ok } = objectAt(result);
  const hasFailed =
    ['failed', 'declined'].includes(asText(status)) ||
    success === false ||
    Boolean(error ?? Err ?? objectAt(Ok).isError);
  if (hasFailed) return { isError: true };
  return typeof exit_code === 'number' ? verdictOfExitCode(exit_code) : {};
}

/**
 * Reads the exit code from the header that Codex adds. The command's own output is ignored, since
 * it may mention exit codes too.
 */
export function verdictInResult(text: string): Verdict {
  if (NOT_RUN.test(text)) return { isError: true };
  const headerEnd = text.indexOf('\nOutput:');
  const header = headerEnd === -1 ? text.split('\n', 1).join('') : text.slice(0, headerEnd);
  const code = EXIT_CODE.exec(header)?.[1];
  if (code !== undefined) return verdictOfExitCode(Number(code));
  return verdictIn({
    exit_code: objectAt(objectAt(parseStructure(text)).metadata).exit_code ?? null,
  });
}
