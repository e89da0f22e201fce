import { unlessAborted } from '../../models/concurrently';
import { isJsonObject, tryParseJson, type Json } from '../../transcript/json';
import { excerpt, messageOf } from '../../transcript/text';
import { AgentError } from './agent';
import { badAnswer, LARGEST_ANSWER, LARGEST_ANSWER_MB, type Connection } from './exchange';
import { ProcessTree } from './process-tree';

const KEPT_ERROR_OUTPUT = 20_000;

/** Python would otherwise hold its answer in a buffer, and write it in the system's encoding. */
const PYTHON_SETTINGS = { PYTHONUNBUFFERED: '1', PYTHONIOENCODING: 'utf-8' };

const ANSWER_FIELD = /^(?:messages?|role|content|choices|reply|response|answer|output|text|error)$/;

/** A line with one of these fields is taken for structured logging, which is JSON too. */
const LOG_FIELD = /level|severity|time|^ts$|^event$|^msg$|debug|^log/i;

/** Whether a line of JSON was meant as the answer, even if it is malformed. */
function isMeantAsAnswer(value: Json): boolean {
  if (Array.isArray(value)) return value.some((item) => isJsonObject(item) && 'role' in item);
  const fields = isJsonObject(value) ? Object.keys(value) : [];
  const has = (pattern: RegExp): boolean => fields.some((field) => pattern.test(field));
  return has(ANSWER_FIELD) && !has(LOG_FIELD);
}

/** One process of the user's agent, which reads and writes JSON Lines. */
export class CommandConnection implements Connection {
  private waiter: { resolve(answer: Json): void; reject(error: AgentError): void } | undefined;
  private failure: AgentError | undefined;
  private unfinishedLine = '';
  private charactersThisTurn = 0;
  private strayLine: string | undefined;
  private errors = '';

  private constructor(
    private readonly tree: ProcessTree,
    private readonly onStrayLine: (line: string) => void,
  ) {
    const { stdout, stderr } = tree.child;
    stdout.setEncoding('utf8').on('data', (chunk: string) => this.read(chunk));
    stderr.setEncoding('utf8').on('data', (chunk: string) => {
      this.errors = (this.errors + chunk).slice(-KEPT_ERROR_OUTPUT);
    });
    void tree.ended.then((how) => this.onEnd(how));
  }

  static async open(
    command: readonly string[],
    folder: string,
    onStrayLine: (line: string) => void,
  ): Promise<CommandConnection> {
    const options = { cwd: folder, env: { ...PYTHON_SETTINGS, ...process.env } };
    try {
      return new CommandConnection(await ProcessTree.start(command, options), onStrayLine);
    } catch (cause) {
      const reason = (cause as NodeJS.ErrnoException).code ?? excerpt(messageOf(cause));
      throw new Error(
        `Your agent cannot be started in ${folder} (${reason === 'ENOENT' ? 'no such program' : reason}). Check its command, which must begin with a program, because no shell reads it.`,
        { cause },
      );
    }
  }

  async ask(request: string, signal: AbortSignal): Promise<Json> {
    if (this.failure) throw this.failure;
    this.charactersThisTurn = 0;
    this.strayLine = undefined;
    this.tree.child.stdin.write(`${request}\n`);
    return unlessAborted(
      signal,
      new Promise<Json>((resolve, reject) => (this.waiter = { resolve, reject })),
    );
  }

  explainSilence(waited: string): AgentError {
    if (this.unfinishedLine.trim() !== '')
      return badAnswer(`${waited} End the answer with a line break`, this.unfinishedLine);
    if (this.strayLine !== undefined)
      return new AgentError(
        'agent-timeout',
        `${waited} Its last line was not an answer: ${this.strayLine}`,
      );
    return new AgentError(
      'agent-timeout',
      `${waited} Check that it reads a line at a time, and flushes each answer.`,
    );
  }

  errorOutput(): string {
    return this.errors;
  }

  close(): Promise<void> {
    return this.tree.stop();
  }

  private read(chunk: string): void {
    if (this.failure) return;
    this.charactersThisTurn += chunk.length;
    if (this.charactersThisTurn > LARGEST_ANSWER) {
      const message = `It wrote more than ${LARGEST_ANSWER_MB} MB to standard output in one turn.`;
      this.fail(new AgentError('agent-bad-answer', message));
      return;
    }
    const [first = '', ...others] = chunk.split('\n');
    const lines = [this.unfinishedLine + first, ...others];
    this.unfinishedLine = lines.pop() ?? '';
    for (const line of lines) this.readLine(line);
  }

  private readLine(text: string): void {
    // Trimming also drops a carriage return and a byte order mark.
    const line = text.trim();
    if (line === '' || this.failure) return;
    const value = /^[[{]/.test(line) ? tryParseJson(line) : undefined;
    const isAnswer = isJsonObject(value) && Array.isArray(value.messages);
    if (value !== undefined && (isAnswer || isMeantAsAnswer(value))) {
      if (this.waiter) this.waiter.resolve(value);
      // An unrequested answer is an error, or it would be taken for the answer to the next request.
      else if (isAnswer) this.fail(badAnswer('It answered when nothing was asked', line));
      this.waiter = undefined;
    } else if (value === undefined && /"messages"\s*:|^\{'messages'/.test(line)) {
      this.fail(badAnswer('An answer must be valid JSON, alone on one line', line));
    } else {
      this.strayLine = line;
      this.onStrayLine(line);
    }
  }

  private onEnd(how: string): void {
    this.readLine(this.unfinishedLine);
    const stray = this.strayLine === undefined ? '' : ` Its last line was: ${this.strayLine}`;
    const advice = how === 'exit code 0' ? ' It must keep answering until its input ends.' : '';
    this.fail(new AgentError('agent-crash', `It ended with ${how}.${advice}${stray}`));
  }

  private fail(error: AgentError): void {
    this.failure ??= error;
    this.waiter?.reject(this.failure);
  }
}
