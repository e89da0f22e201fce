import { bodyOf, isUserTurn, type Message } from '../../transcript/run';
import { sentencesOf } from '../../transcript/sentences';
import { termsOf } from '../../transcript/words';
import { CLOSING_CUES, hasCue, type Cue } from './cues';
import type { Wording } from './wording';

export function addAll<Value>(set: Set<Value>, values: readonly Value[]): void {
  for (const value of values) set.add(value);
}

/** What happened between the previous reply and this one. */
export interface Turn {
  userTerms: Set<string>;
  userText: string;
  readTerms: Set<string>;
  reads: number;
  edits: number;
  failedLookups: number;
  rejectedEdits: number;
}

function emptyTurn(): Turn {
  const counts = { reads: 0, edits: 0, failedLookups: 0, rejectedEdits: 0 };
  return { userTerms: new Set(), userText: '', readTerms: new Set(), ...counts };
}

/**
 * The terms that the agent has told, the user has said and the tools have returned, up to one point
 * of a conversation.
 */
export class Knowledge {
  readonly told = new Set<string>();
  readonly toldPairs = new Set<string>();
  readonly toldCues = new Set<Cue>();
  readonly said = new Set<string>();
  readonly read = new Set<string>();
  replies = 0;
  edits = 0;
  turn = emptyTurn();

  /** Adds any message other than a reply. */
  add(message: Message): void {
    if (isUserTurn(message)) this.addUserMessage(message);
    else if (message.answers?.by === 'assistant') this.addResult(message);
  }

  addReply(reply: Message, wordings: readonly Wording[]): void {
    for (const { terms, termPairs, cues } of wordings) {
      addAll(this.told, terms);
      addAll(this.toldPairs, termPairs);
      for (const cue of cues) if (!CLOSING_CUES.includes(cue)) this.toldCues.add(cue);
    }
    for (const cue of CLOSING_CUES) {
      if (!this.toldCues.has(cue) && hasCue(bodyOf(reply), cue)) this.toldCues.add(cue);
    }
    this.replies++;
    this.turn = emptyTurn();
  }

  private addUserMessage(message: Message): void {
    for (const { terms } of sentencesOf(message)) {
      addAll(this.said, terms);
      addAll(this.turn.userTerms, terms);
    }
    this.turn.userText = bodyOf(message);
  }

  private addResult(result: Message): void {
    const isEdit = result.answers?.kind === 'edit';
    if (result.answers?.result?.rejected) {
      this.turn[isEdit ? 'rejectedEdits' : 'failedLookups']++;
    } else if (isEdit) {
      this.turn.edits++;
      this.edits++;
    } else if (result.answers?.kind === 'read' || result.answers?.kindIsGuess) {
      this.turn.reads++;
      for (const term of termsOf(bodyOf(result).replaceAll('_', ' '))) {
        this.turn.readTerms.add(term);
        this.read.add(term);
      }
    }
  }
}
