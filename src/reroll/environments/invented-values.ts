import { KINDS, type Kind } from '../../scanners/masking/candidate';
import { MAKERS } from '../../scanners/masking/made-up-values';
import { Masker } from '../../scanners/masking/masker';
import { keyOf, type PersonalData, type PersonalValue } from '../../scanners/masking/personal-data';
import { PLACEHOLDER } from '../../scanners/masking/placeholders';
import { leavesOf } from '../../transcript/leaves';
import type { Message } from '../../transcript/run';
import type { AskedCall, LikeCall } from './like-calls';
import type { Grounds } from './simulation-prompt';

/** A shorter argument, such as a count or a flag, does not identify a record. */
const SHORTEST_ID = 4;

function textOfMessage({ text, calls }: Message): string {
  return [text, ...calls.map(({ argumentsText }) => argumentsText)].join('\n');
}

function textOfCall({ argumentsText, result }: LikeCall): string {
  return `${argumentsText}\n${result}`;
}

/** Whether another run's call read the same data, and names something that this call asks about. */
function isAboutSameRecord(like: LikeCall, call: AskedCall): boolean {
  if (like.data === 'other') return false;
  return leavesOf(call.arguments ?? {}).some(({ value }) => {
    const id = String(value);
    return id.length >= SHORTEST_ID && like.argumentsText.includes(id);
  });
}

/** Text in which a personal value can be looked up, however it is written. */
class SearchableText {
  private readonly keys: Set<string>;

  constructor(
    readonly text: string,
    data: PersonalData,
  ) {
    this.keys = new Set(data.find(text).map(keyOf));
  }

  has(value: PersonalValue, spelling: string): boolean {
    return this.keys.has(keyOf(value)) || this.text.includes(spelling);
  }
}

/**
 * Puts made-up values in a simulated result, in place of other customers' personal data and of
 * placeholders that stand for nothing.
 */
export class InventedValues extends Masker {
  private readonly own: SearchableText;
  private readonly others: SearchableText;
  private readonly invented = new Map<string, string>();

  constructor(data: PersonalData, { source, messages, likeCalls }: Grounds, call: AskedCall) {
    super(data);
    const own = [
      source.policy ?? '',
      ...[...source.messages, ...messages].map(textOfMessage),
      ...likeCalls.filter((like) => isAboutSameRecord(like, call)).map(textOfCall),
    ];
    this.own = new SearchableText(own.join('\n'), data);
    this.others = new SearchableText(likeCalls.map(textOfCall).join('\n'), data);
  }

  replaceIn(result: string): string {
    const text = this.maskSpan(result, { start: 0, end: result.length });
    return text.replace(new RegExp(PLACEHOLDER, 'g'), (placeholder) => {
      const name = placeholder.replace(/\W/g, '');
      const kind = KINDS.find((each) => name.startsWith(each));
      // A log that was masked before has placeholders of its own.
      if (!kind || this.data.namesInUse.has(name)) return placeholder;
      return this.invent(name, kind, '');
    });
  }

  protected replacementFor(value: PersonalValue, spelling: string): string {
    const isBorrowed = this.others.has(value, spelling) && !this.own.has(value, spelling);
    return isBorrowed ? this.invent(keyOf(value), value.kind, value.value) : spelling;
  }

  /** A value that the rollout does not have yet, so that two people do not come to share one. */
  private invent(key: string, kind: Kind, real: string): string {
    const taken = [...this.invented.values()];
    let value = this.invented.get(key);
    for (let count = 1; value === undefined; count++) {
      const made = MAKERS[kind](count, real);
      if (!taken.includes(made) && !this.own.text.includes(made)) value = made;
    }
    this.invented.set(key, value);
    return value;
  }
}
