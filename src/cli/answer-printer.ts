import type { RunAnswer } from '../analysis/answers';
import { describeAnswerAgreement, describeAnswers, describeUserAnswer } from '../api';
import type { StoredAnswer } from '../api/queries/questions';
import type { LogService } from '../api/service';
import type { Answer } from '../transcript/question';
import type { RunRef } from '../transcript/refs';
import { excerpt } from '../transcript/text';
import { judgeChoiceOf } from './judging';
import { describeRun, runFields, type Log } from './logs';
import type { BatchOptions } from './options';
import { fail, print, printJson } from './output';

export interface PrintOptions extends BatchOptions {
  only?: Answer;
}

/** A question, the runs that it is asked of and, if it is saved, the name of its check. */
export interface Asked {
  question: string;
  refs: readonly RunRef[];
  name?: string;
}

/** Prints the answers to one question in the order of the runs, each as soon as it can. */
export class AnswerPrinter {
  private readonly answers: RunAnswer[] = [];
  private readonly fieldsOf: ReturnType<typeof runFields>;
  private next = 0;
  private printing = Promise.resolve();

  constructor(
    private readonly service: LogService,
    logs: readonly Log[],
    private readonly asked: Asked,
    private readonly options: PrintOptions,
  ) {
    this.fieldsOf = runFields(logs);
  }

  /** Prints up to the first run that has no answer yet. */
  printReady(): void {
    this.printing = this.printing.then(() => this.printRuns(false));
    // The error is ignored here, because `finish` reports it.
    this.printing.catch(() => undefined);
  }

  /** Prints the other runs, and the totals. */
  async finish(): Promise<void> {
    await this.printing;
    await this.printRuns(true);
    const { judgeModel, json } = this.options;
    if (judgeModel === undefined && this.answers.length === 0)
      fail('No answer to this question is stored. To ask it, give --judge-model.');
    if (json) return;
    print(describeAnswers(this.answers, this.asked.refs.length));
    const agreement = describeAnswerAgreement(this.answers);
    if (agreement !== undefined) print(agreement);
  }

  private async printRuns(isFinal: boolean): Promise<void> {
    const { refs, question } = this.asked;
    const { only, json } = this.options;
    for (let ref = refs[this.next]; ref; ref = refs[++this.next]) {
      const stored = await this.service.answerTo(ref, question, judgeChoiceOf(this.options));
      const { answer } = stored;
      if (!answer && !isFinal) return;
      stored.problems.forEach(fail);
      if (answer) this.answers.push(answer);
      if (only !== undefined && only !== answer?.answer) continue;
      if (json) printJson(this.rowOf(ref, stored));
      else if (answer) await this.printForPeople(ref, answer);
    }
  }

  private statusOf({ answer, skipped }: StoredAnswer): string {
    if (answer) return 'answered';
    if (skipped !== undefined) return `skipped: ${skipped}`;
    const { writeBatch, readBatch } = this.options;
    return (writeBatch ?? readBatch) === undefined ? 'not asked' : 'waiting for a batch';
  }

  private rowOf(ref: RunRef, stored: StoredAnswer): object {
    const { answer } = stored;
    return {
      ...this.fieldsOf(ref),
      check: this.asked.name,
      answer: answer?.answer ?? 'unknown',
      reason: answer?.reason ?? stored.skipped ?? 'The judge has not answered yet.',
      quotes: answer?.quotes ?? [],
      status: this.statusOf(stored),
      judge: answer?.judge ?? null,
      judgeAnswer: answer?.judgeAnswer ?? null,
      userAnswer: answer?.userAnswer ?? null,
    };
  }

  private async printForPeople(ref: RunRef, answer: RunAnswer): Promise<void> {
    const own = describeUserAnswer(answer);
    print(describeRun(ref, await this.service.run(ref)));
    print(`  ${answer.answer}${own === undefined ? '' : ` (${own})`}: ${answer.reason}`);
    for (const { index, text } of answer.quotes)
      print(`    message ${index}: ${excerpt(text, 160)}`);
    print('');
  }
}
