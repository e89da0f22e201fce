import { LRUCache } from 'lru-cache';
import { RE2JS } from 're2js';
import { parseStructure, tryParseJson } from '../../transcript/json';
import type { Run } from '../../transcript/run';
import type { Span } from '../../transcript/span';
import { matchesOf } from '../../transcript/text';
import { textRecordsIn } from '../../transcript/text-records';
import { PLACEHOLDER_NAME, type Candidate } from './candidate';
import type { MaskConfig } from './config';
import { CutValues } from './cut-values';
import { findDates } from './dates';
import { findEmails } from './emails';
import { fieldsInText, isIdField, kindOfField, plainName, textsInJson } from './fields';
import { findNumbers } from './numbers';
import { findMatches } from './patterns';
import { PhraseSet } from './phrase-set';
import { findSecrets } from './secrets';

export type PersonalValue = Pick<Candidate, 'kind' | 'value'>;
type Occurrence = Span & PersonalValue;

const RECENT_CHARACTERS = 2 ** 22;

export function keyOf({ kind, value }: PersonalValue): string {
  return `${kind} ${value}`;
}

/**
 * Blanks out JSON escapes such as `\n`, so that they are not read as part of the next word. The
 * text keeps its length.
 */
function withoutEscapes(text: string): string {
  return text
    .replace(/\\[nrt]/g, ' \n')
    .replace(/(?<=[{,:[] ?)\\"/g, ' "')
    .replace(/\\"/g, '" ');
}

/**
 * Whether a value is long enough to be masked everywhere. A short one, such as a security code, can
 * occur by chance, so it is masked only in its own field.
 */
function isDistinctive({ kind, value }: PersonalValue): boolean {
  if (/\p{L}/u.test(value)) return value.length >= (kind === 'SECRET' ? 4 : 2);
  return value.length >= (kind === 'SECRET' ? 4 : 5);
}

/** Whether a span of digits is part of a longer date, time, amount or id. */
function isInsideNumber(text: string, { start, end }: Span): boolean {
  if (!/^\d+$/.test(text.slice(start, end))) return false;
  const before = text.slice(Math.max(0, start - 2), start);
  return /\d[-.,:/]$|[A-Z]-$|[$€£]$/.test(before) || /^[-.,:/]\d/.test(text.slice(end, end + 2));
}

/** Merges overlapping occurrences, so that no part of either is left unmasked. */
function withoutOverlaps(text: string, found: Occurrence[]): Occurrence[] {
  const joined: Occurrence[] = [];
  for (const next of found.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const last = joined.at(-1);
    if (!last || next.start >= last.end) joined.push({ ...next });
    else if (next.end > last.end)
      Object.assign(last, { end: next.end, value: text.slice(last.start, next.end) });
  }
  return joined;
}

/**
 * The personal data of some runs. Once a value's form or its field's name shows it to be personal,
 * it is found everywhere else too, however it is written.
 */
export class PersonalData {
  /** Placeholder names that already appear in the runs, as they do if the log was masked before. */
  readonly namesInUse = new Set<string>();
  private readonly patterns: RE2JS[];
  private readonly configuredFields: Set<string>;
  private readonly evidence = { clear: new Set<string>(), shape: new Set<string>() };
  /** Values of id fields. They are not masked just for looking like a phone or card number. */
  private readonly ids = new Set<string>();
  /** For each short form, the exact values that it may mean. */
  private readonly exactValues = new Map<string, Set<string>>();
  /** Values that no pattern recognises, which are searched for as exact phrases. */
  private readonly phrases = new PhraseSet<PersonalValue>();
  /** Values by their field's name and their text. */
  private readonly fieldValues = new Map<string, PersonalValue>();
  private readonly cutValues = new CutValues();
  private readonly recentTexts = new LRUCache<string, true>({
    maxSize: RECENT_CHARACTERS,
    sizeCalculation: (_, text) => text.length + 100,
  });

  constructor({ fields, patterns }: MaskConfig) {
    this.patterns = patterns.map((pattern) => RE2JS.compile(pattern));
    this.configuredFields = new Set(fields.map(plainName));
  }

  learnFrom({ policy, brief, expected, messages }: Run): this {
    this.learn(policy ?? '');
    this.learn(brief ?? '');
    for (const action of expected?.actions ?? [])
      this.learn(JSON.stringify(action.arguments ?? {}));
    let lastReply = '';
    for (const { role, text, reasoning, calls } of messages) {
      if (text !== policy) this.learn(text, role === 'user' ? lastReply : '');
      if (role === 'assistant') lastReply = text;
      this.learn(reasoning ?? '');
      for (const call of calls) this.learn(call.argumentsText);
    }
    return this;
  }

  /** What to mask in a text, in order. `field` is the name of the JSON field whose value it is. */
  find(text: string, field = ''): Occurrence[] {
    const plain = withoutEscapes(text);
    const fields = [{ name: field, start: 0, end: text.length }, ...fieldsInText(plain)];
    return withoutOverlaps(text, [
      ...this.candidatesIn(plain, '')
        .filter((candidate) => this.isPersonal(candidate))
        .map((candidate) => ({ ...candidate, value: this.exactValueOf(candidate) })),
      ...this.phrases.find(text).filter((span) => !isInsideNumber(text, span)),
      ...(plain === text ? [] : this.phrases.find(plain)),
      ...fields.flatMap(({ name, start, end }) => {
        const known = this.fieldValues.get(fieldKey(name, text.slice(start, end)));
        return known ? { ...known, start, end } : [];
      }),
      ...this.cutValues.find(text),
    ]);
  }

  private candidatesIn(text: string, question: string): Candidate[] {
    const hasDigit = /\d/.test(text);
    return [
      ...findEmails(text),
      ...findSecrets(text),
      ...(hasDigit ? [...findDates(text, question), ...findNumbers(text)] : []),
      ...this.patterns.flatMap((pattern) => findMatches(text, pattern)),
    ];
  }

  private learn(text: string, question = ''): void {
    if (text === '' || (question === '' && this.isRepeat(text))) return;
    const structure = parseStructure(text);
    if (structure === undefined) {
      this.learnFromProse(withoutEscapes(text), question);
      return;
    }
    const json = tryParseJson(text) === undefined ? JSON.stringify(structure) : text;
    for (const { text: value, path } of textsInJson(json)) {
      this.learnField(path, value.trim());
      this.learn(value);
    }
  }

  /** Runs share many results and values, and a second reading of one adds nothing. */
  private isRepeat(text: string): boolean {
    if (this.recentTexts.get(text)) return true;
    this.recentTexts.set(text, true);
    return false;
  }

  private learnFromProse(text: string, question: string): void {
    for (const [name] of matchesOf(text, PLACEHOLDER_NAME)) this.namesInUse.add(name);
    for (const candidate of this.candidatesIn(text, question)) this.add(candidate, text);
    for (const { name, start, end, isQuoted } of fieldsInText(text)) {
      const value = text.slice(start, end);
      // Several unquoted words after a colon are more often a sentence than a value, so they are
      // skipped.
      if (isQuoted || !/\s/.test(value) || /^[\d\W]+$/.test(value) || this.isConfigured(name))
        this.learnField([name], value);
    }
    const tables = /\| ?:?-/.test(text) ? textRecordsIn(text) : [];
    for (const { key, value } of tables.flat()) this.learnField([key], value);
  }

  /**
   * In prose it is not clear where a field's name starts, so each ending of the phrase is tried.
   */
  private isConfigured(name: string): boolean {
    if (this.configuredFields.size === 0) return false;
    const words = name.split(' ');
    return words.some((_, from) =>
      this.configuredFields.has(plainName(words.slice(from).join(' '))),
    );
  }

  private learnField(path: readonly string[], text: string): void {
    const name = path.at(-1);
    if (name === undefined || text === '') return;
    const kind = path.some((step) => this.isConfigured(step))
      ? 'PRIVATE'
      : kindOfField(nameWithParent(path), text);
    if (kind === undefined) {
      if (isIdField(plainName(name))) for (const id of findNumbers(text)) this.ids.add(keyOf(id));
      return;
    }
    // A recognised value, such as a phone number, is stored in its normal form, so that its other
    // spellings are found.
    const recognised = this.candidatesIn(text, '').find((each) => {
      const isWhole = each.end - each.start === text.length;
      if (kind === 'SECRET' || kind === 'PRIVATE') return isWhole && each.evidence !== 'none';
      return each.kind === kind;
    });
    if (recognised) {
      this.add({ ...recognised, evidence: 'clear' }, text);
      return;
    }
    this.fieldValues.set(fieldKey(name, text), { kind, value: text });
    this.add({ start: 0, end: text.length, kind, value: text, evidence: 'clear' }, text);
  }

  private add(candidate: Candidate, text: string): void {
    const { kind, value, shortForms = [], evidence, start, end } = candidate;
    for (const form of shortForms) {
      const key = keyOf({ kind, value: form });
      this.exactValues.set(key, (this.exactValues.get(key) ?? new Set<string>()).add(value));
    }
    if (evidence === 'none') return;
    this.evidence[evidence].add(keyOf(candidate));
    const written = text.slice(start, end);
    if (evidence === 'clear' && written === value && kind !== 'EMAIL' && isDistinctive(candidate))
      this.phrases.add(written, { kind, value });
    this.cutValues.add(written, kind);
  }

  private isPersonal(candidate: Candidate): boolean {
    const { kind, value, shortForms = [], evidence } = candidate;
    if (evidence === 'clear') return true;
    const keys = [value, this.exactValueOf(candidate), ...shortForms].map((form) =>
      keyOf({ kind, value: form }),
    );
    if (keys.some((key) => this.evidence.clear.has(key))) return true;
    if (this.ids.has(keyOf(candidate))) return false;
    return evidence === 'shape' || keys.some((key) => this.evidence.shape.has(key));
  }

  /**
   * Expands a short form to the full value that it stands for, unless it could stand for several.
   */
  private exactValueOf(candidate: Candidate): string {
    const meanings = this.exactValues.get(keyOf(candidate));
    const [only] = meanings?.size === 1 ? meanings : [];
    return only ?? candidate.value;
  }
}

function fieldKey(name: string, value: string): string {
  return `${plainName(name.split(' ').at(-1) ?? '')}:${value}`;
}

/** A generic name, such as `number` or `year`, is prefixed with the name of its parent field. */
function nameWithParent(path: readonly string[]): string {
  const isPart = /^(?:number|value|year|month|day|home|work)$/i.test(path.at(-1) ?? '');
  return plainName(path.slice(isPart ? -2 : -1).join(' '));
}
