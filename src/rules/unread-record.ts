import { agentEdits, tookEffect } from '../transcript/edits';
import { leavesOf } from '../transcript/leaves';
import { recordsIn, targetOf } from '../transcript/records';
import { bodyOf, type Message, type ToolCall } from '../transcript/run';
import { siteOf } from '../transcript/site';
import { guardsFirstEdit, resultOf, type Report, type Rule } from './rule';

/** The values that calls and their results have put before the agent. */
class Sightings {
  private readonly values = new Set<string>();
  /** Results are opened only for a value that no call has named. */
  private readonly unopened: Message[] = [];

  add(call: ToolCall, result: Message): void {
    for (const { value } of leavesOf(call.arguments ?? {})) this.values.add(String(value));
    this.unopened.push(result);
  }

  has(value: string): boolean {
    if (!this.values.has(value)) this.openResults();
    return this.values.has(value);
  }

  private openResults(): void {
    for (const { leaves } of this.unopened.splice(0).flatMap(recordsIn)) {
      for (const { path, value } of leaves) {
        // A list of ids names records without showing them.
        if (typeof path.at(-1) === 'string') this.values.add(String(value));
      }
    }
  }
}

export const unreadRecord: Rule = {
  name: 'unread-record',
  title: 'Changed a record that it had not read',
  description: 'The agent edited a record that it had never read.',
  check({ run }) {
    if (agentEdits(run).length === 0) return [];
    const read = new Sightings();
    const reports: Report[] = [];
    for (const message of run.messages) {
      const call = message.answers;
      if (!call || call.result?.rejected) continue;
      const target = targetOf(call);
      if (
        tookEffect(call) &&
        call.by === 'assistant' &&
        target !== undefined &&
        !read.has(target)
      ) {
        reports.push({
          ...siteOf(run, call),
          severity: 'warning',
          message: `${call.name} changed ${target}, which the agent had never read. Look a record up before changing it.`,
          evidence: resultOf(run, call, 'Its first sight of the record'),
          firstEdit: guardsFirstEdit(run, call.index),
        });
      }
      if (bodyOf(message) !== '') read.add(call, message);
    }
    return reports;
  },
};
