import type { Check } from '../analysis/analyse';
import type { Gap } from '../analysis/summaries/not-checked';
import { notCheckedLines, SEVERITIES } from '../api';
import type { Severity } from '../rules/rule';
import { counted } from '../transcript/text';
import { fail, note, print } from './output';

/** Counts the findings of the runs that it is given, and what was not checked in them. */
export class Totals {
  private readonly severities: Severity[] = [];
  private readonly gaps: Gap[][] = [];
  private dismissed = 0;
  private reviewed = 0;

  add({ findings, dismissed, notChecked, reviewedBy, problems }: Check): void {
    problems.forEach(fail);
    for (const { severity } of findings) this.severities.push(severity);
    this.gaps.push(notChecked);
    this.dismissed += dismissed.length;
    if (reviewedBy !== undefined) this.reviewed++;
  }

  get hasError(): boolean {
    return this.severities.includes('error');
  }

  get mayHideError(): boolean {
    return this.gaps.some((gaps) => gaps.some((gap) => gap.mayHideError));
  }

  describe(): string {
    const counts = SEVERITIES.map((severity) => {
      const count = this.severities.filter((each) => each === severity).length;
      return counted(count, severity === 'info' ? 'note' : severity);
    });
    const reviewed = this.reviewed > 0 ? `; ${this.reviewed} reviewed by a judge` : '';
    const dismissed = this.dismissed > 0 ? `; ${this.dismissed} dismissed` : '';
    return `${counts.join(', ')} in ${counted(this.gaps.length, 'run')}${reviewed}${dismissed}.`;
  }

  notChecked(): string[] {
    return notCheckedLines(this.gaps);
  }

  /** If standard output holds data for a program, this goes to standard error. */
  printNotChecked(isDataOutput: boolean): void {
    const lines = this.notChecked().map((line) => `  ${line}`);
    if (lines.length > 0) (isDataOutput ? note : print)(['Not checked:', ...lines].join('\n'));
  }
}
