import { resultText } from '../dialects/parts';
import { promptIn, type SessionLine } from './claude-line';

// What the user types while the agent works waits in a queue. Some versions then write it again as
// a message, and others have only the queue's own lines.

interface Queued {
  content: SessionLine['content'];
  text: string;
  /** The line at which it left the queue, or else joined it. */
  position: number;
  wasDelivered: boolean;
}

/** Nobody types more ahead, and looking through more would be slow. */
const MOST_OPEN = 100;

class Queue {
  /** Those that no message has repeated. */
  readonly unwritten = new Set<Queued>();
  private readonly waiting: Queued[] = [];
  /** Those that a message may still repeat, and whether each has left to open a turn. */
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

  /** Several queued texts may become one message, and a slash command is rewritten on the way. */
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

/** Turns a queue's line into the user's message, where no other line holds that message. */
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
