import { memoize, memoizeByWord } from '../../transcript/memoize';
import { saidByUserIn } from '../../transcript/mentions';
import { policyOf, type Policy } from '../../transcript/policy';
import { keyOf, type ToolRecord } from '../../transcript/records';
import { isUserTurn, type Message, type Run } from '../../transcript/run';
import { sentencesOf, type Sentence } from '../../transcript/sentences';
import { lastReplyBefore } from '../../transcript/turns';
import { termsOf, wordSet } from '../../transcript/words';
import type { ClaimContext, RecordTest } from './belief';

/** How far back a record named in the conversation still counts as its topic. */
const TOPIC_MESSAGES = 12;
const CONFIRMING = /\bthat(?:['’]s| is| sounds like| must be) (?:the (?:one|order|right)|it\b)/i;
const RECORD_ID = /\b(?=[A-Z-]{0,8}\d)\d?[A-Z][A-Z\d-]{3,}\b/;
const THING_FIELD = /["'](?:name|title)["']/;
const THING_KEYS = wordSet('name title');

/** The last word of each named thing that a record lists: `lamp` for a "Desk Lamp". */
export const thingsIn = memoize((record: ToolRecord): string[] => {
  if (!THING_FIELD.test(record.message.text)) return [];
  return record.leaves
    .filter(({ path }) => path.length > 1 && THING_KEYS.has(keyOf(path)))
    .flatMap(({ value }) => termsOf(String(value)).slice(-1));
});

function isNamedIn(text: string, id: string): boolean {
  return id.length >= 3 && text.includes(id.replace(/^#/, ''));
}

function namedIn(text: string, records: readonly ToolRecord[]): ToolRecord[] {
  return records.filter(({ id = '' }) => isNamedIn(text, id));
}

// Each sentence of a long message asks these about the same few messages.
const namingTestOf = memoize(({ text }: Message) => memoizeByWord((id) => isNamedIn(text, id)));
const confirmationsIn = memoize((message: Message): Sentence[] =>
  CONFIRMING.test(message.text)
    ? sentencesOf(message).filter(({ text }) => CONFIRMING.test(text))
    : [],
);

function namedInMessage(
  message: Message | undefined,
  records: readonly ToolRecord[],
): ToolRecord[] {
  return message ? records.filter(({ id = '' }) => namingTestOf(message)(id)) : [];
}

function firstFound(...attempts: (() => ToolRecord[])[]): ToolRecord[] {
  for (const attempt of attempts) {
    const found = attempt();
    if (found.length > 0) return found;
  }
  return [];
}

/** Works out which records a sentence is about. */
export class Scope implements ClaimContext {
  constructor(
    private readonly run: Run,
    private readonly sentence: Sentence,
    readonly records: readonly ToolRecord[],
  ) {}

  get policy(): Policy {
    return policyOf(this.run);
  }

  identified(test: RecordTest): ToolRecord[] {
    const { text, index } = this.sentence;
    const candidates = this.records.filter(test);
    // An id in the sentence that was never looked up is about some other record.
    if (RECORD_ID.test(text)) return namedIn(text, candidates);
    return namedInMessage(this.run.messages[index], candidates);
  }

  named(test: RecordTest): ToolRecord[] {
    const { text, terms } = this.sentence;
    const candidates = this.records.filter(test);
    if (RECORD_ID.test(text)) return namedIn(text, candidates);
    return firstFound(
      () => candidates.filter((record) => thingsIn(record).some((thing) => terms.includes(thing))),
      () => this.identified(test),
    );
  }

  topic(test: RecordTest): ToolRecord[] {
    const { index } = this.sentence;
    const recent = this.run.messages.slice(Math.max(0, index - TOPIC_MESSAGES), index + 1);
    const spoken = recent.filter(({ delivered }) => delivered).reverse();
    const candidates = this.records.filter(test);
    return firstFound(...spoken.map((message) => () => namedInMessage(message, candidates)));
  }

  confirmed(test: RecordTest): ToolRecord[] {
    const { index } = this.sentence;
    const ahead = this.run.messages.slice(index + 1, index + 1 + TOPIC_MESSAGES);
    const answer = ahead.find(
      (message) => isUserTurn(message) && confirmationsIn(message).length > 0,
    );
    const sentence = answer && confirmationsIn(answer)[0];
    if (!sentence) return [];
    const scope = new Scope(this.run, sentence, this.records);
    if (RECORD_ID.test(sentence.text)) return scope.identified(test);
    const offer = lastReplyBefore(this.run, sentence.index);
    return namedInMessage(offer, this.records.filter(test));
  }

  namedByUser(test: RecordTest): ToolRecord[] {
    const said = saidByUserIn(this.run);
    return this.records
      .filter(({ id }) => id !== undefined && said.before(Infinity, id))
      .filter(test);
  }

  inScope(test: RecordTest): ToolRecord[] {
    return firstFound(
      () => this.named(test),
      () => this.topic(test),
      () => this.records.filter(test),
    );
  }
}
