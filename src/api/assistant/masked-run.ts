import type { Masker } from '../../scanners/masking/masker';
import { refOf, type RunRef } from '../../transcript/refs';
import type { Run } from '../../transcript/run';
import type { Site } from '../../transcript/site';
import { excerpt } from '../../transcript/text';
import { placeholdersFor } from '../personal-data';
import type { LogService } from '../service';
import { compacted, isJson, passagesOfMessages, passagesOfSetUp, type Passage } from './passages';
import { ANALYSIS } from './served-logs';

const LONGEST_NAME = 120;
const LONGEST_SENTENCE = 600;
const LONGEST_QUOTE = 400;

/** A run as an assistant may see it. Every text of a run reaches an answer through this class. */
export class MaskedRun {
  /** These are masked first and in order, so that a value has the same placeholder in every answer. */
  readonly messages: Passage[];

  /** @param others Further runs whose text will be masked too. */
  static async load(service: LogService, ref: RunRef, others: RunRef[] = []): Promise<MaskedRun> {
    const run = await service.reviewedRun(refOf(ref), ANALYSIS.judgeChoice);
    return new MaskedRun(run, await placeholdersFor(service, [refOf(ref), ...others]));
  }

  /** For showing findings, which may quote the passing run that a failed one is compared with. */
  static async withGolden(service: LogService, ref: RunRef): Promise<MaskedRun> {
    const { golden } = await service.analyse(refOf(ref), ANALYSIS);
    return MaskedRun.load(service, ref, golden ? [golden.ref] : []);
  }

  private constructor(
    private readonly run: Run,
    private readonly masker: Masker | undefined,
  ) {
    this.messages = passagesOfMessages(run).map((passage) => this.passage(passage));
  }

  setUp(): Passage[] {
    return passagesOfSetUp(this.run).map((passage) => this.passage(passage));
  }

  /** The fields that name the run in an answer. */
  heading(): Pick<Run, 'id' | 'task' | 'trial' | 'outcome' | 'earlyEnding'> & { run: number } {
    const { position, id, task, trial, outcome, earlyEnding } = this.run;
    return {
      run: position,
      id: this.line(id, LONGEST_NAME),
      task: this.line(task, LONGEST_NAME),
      trial,
      outcome,
      earlyEnding: this.line(earlyEnding),
    };
  }

  /**
   * Masks a sentence about the run, and then shortens it. Shortening first could leave half a value
   * unmasked.
   */
  line(text: string | undefined, limit = LONGEST_SENTENCE): string | undefined {
    return text === undefined ? undefined : excerpt(this.masker?.mask(text) ?? text, limit);
  }

  /** The text or call at a site of this run, or of one of the others that it was loaded with. */
  quote(site: Site, run = this.run): string {
    const { text = '', calls = [] } = run.messages[site.index] ?? {};
    const call = site.call === undefined ? undefined : calls[site.call];
    const quote = call
      ? `${this.line(call.name) ?? ''} ${this.text(call.argumentsText)}`
      : (this.masker?.maskSpan(text, site) ?? text.slice(site.start, site.end));
    return excerpt(quote, LONGEST_QUOTE);
  }

  private passage(passage: Passage): Passage {
    return { ...passage, tool: this.line(passage.tool), text: this.text(passage.text) };
  }

  private text(text: string): string {
    const compact = compacted(text);
    if (!this.masker) return compact;
    return isJson(text) ? this.masker.maskJson(compact) : this.masker.mask(compact);
  }
}
