import { resultText } from '../dialects/parts';
import { promptIn, type SessionLine } from './claude-line';

// Text that the user types while the agent is working waits in a queue. Some versions of Claude
// Code later log it as a message too, and others log only the queue operations.

interface Queued {
  content: SessionLine['content'];
  text: string;
  /** The line at which the text left the queue or, if it never did, joined it. */
  position: number;
  wasDelivered: boolean;
}

/**
 * At most this many queued texts are tracked. Real queues are shorter, and searching more would be
 * slow.
 */
const MOST_OPEN = 100;

class Queue {
  /** The queued texts that were never logged as a message. */
  readonly unwritten = new Set<Queued>();
  private readonly waiting: Queued[] = [];
  /**
   * The queued texts that may yet be logged as a message, each with whether it was dequeued to
   * start a turn.
   */
  private readonly open = new Map<Queued, boolean>();

  apply({ operation, content, reason }: SessionLine, position: number): void {
    const text = resultText(content).trim();
    if (operation === 'enqueue') this.add({ content, text, position, wasDelivered: false });
    else if (operation === 'popAll' && text === '') this.waiting.length = 0;
    else {
      const place = this.waiting.findIndex((each) => text === '' || each.text === text);
      // The line that queued it may be in an earlier file.
      if (place === -1) this.add({ content, text, position, wasDelivered: false });
      const [queued] = this.waiting.splice(place, 1);
      if (!queued) return;
      const wasTaken = operation === 'remove' && (reason ?? 'absorbed').startsWith('absorbed');
      queued.position = position;
      queued.wasDelivered = wasTaken || operation === 'dequeue';
      if (this.open.has(queued)) this.open.set(queued, operation === 'dequeue');
    }
  }

  /**
   * Marks the queued texts that a prompt repeats. One prompt may join several. A dequeued text need
   * not match, since slash commands are rewritten.
   */
  notePrompt(prompt: string): void {
    let rest = prompt;
    for (const [queued, opensTurn] of this.open) {
      if (!opensTurn && !rest.includes(queued.text)) continue;
      rest = rest.replace(queued.text, '');
      this.open.delete(queued);
      this.unwritten.delete(queued);
    }
  }

  /** Once the agent has answered, a message with the same text is a new one. */
  noteAnswer(): void {
    for (const queued of this.open.keys())
      if (!this.waiting.includes(queued)) this.open.delete(queued);
  }

  private add(queued: Queued): void {
    if (this.waiting.push(queued) > MOST_OPEN) this.waiting.shift();
    if (queued.text === '') return;
    this.unwritten.add(queued);
    if (this.open.size < MOST_OPEN) this.open.set(queued, false);
  }
}

/** Turns a queue operation into a user message, if no other line holds that message. */
export function withQueuedMessages(lines: readonly SessionLine[]): SessionLine[] {
  const queue = new Queue();
  lines.forEach((line, position) => {
    const prompt = promptIn(line);
    if (line.type === 'queue-operation') queue.apply(line, position);
    else if (prompt !== undefined) queue.notePrompt(prompt);
    else if (line.type === 'assistant' && !line.isSidechain) queue.noteAnswer();
  });
  const byPosition = new Map([...queue.unwritten].map((queued) => [queued.position, queued]));
  return lines.map((line, position) => {
    const queued = byPosition.get(position);
    if (!queued) return line;
    const message = { role: 'user', content: queued.content ?? '' };
    return { ...line, type: 'user', message, isUnsent: !queued.wasDelivered };
  });
}
