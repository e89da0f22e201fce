import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/v4';
import { LogFile } from '../../src/formats/log-file';
import { featuresOf, type ReplyFeatures } from '../../src/scanners/probe/features';
import { CATEGORIES } from '../../src/transcript/disclosure';

const labelledReply = z.object({
  run: z.number(),
  index: z.number(),
  disclosures: z.array(
    z.object({ category: z.enum(CATEGORIES), start: z.number(), end: z.number() }),
  ),
});

export interface Example {
  task: string;
  reply: ReplyFeatures;
  disclosures: z.infer<typeof labelledReply>['disclosures'];
}

async function examplesIn(logPath: string, labelsPath: string): Promise<Example[]> {
  const log = await LogFile.open(logPath);
  const lines = readFileSync(labelsPath, 'utf8').trim().split('\n');
  const examples = lines.flatMap((line) => {
    const { run: position, index, disclosures } = labelledReply.parse(JSON.parse(line));
    const run = log.run(position);
    const reply = [...featuresOf(run)].find((candidate) => candidate.index === index);
    if (!reply) throw new Error(`${labelsPath}: run ${position} has no reply at index ${index}.`);
    return { task: run.task ?? `run ${position}`, reply, disclosures };
  });
  log.close();
  return examples;
}

/** Pairs each `NAME.jsonl` of labels with the log `NAME.json` or `NAME.jsonl` at the same place. */
export async function readExamples(logsFolder: string, labelsFolder: string): Promise<Example[]> {
  const names = readdirSync(labelsFolder, { recursive: true, encoding: 'utf8' }).sort();
  const sets = names
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => {
      const asLines = join(logsFolder, name);
      return examplesIn(
        existsSync(asLines) ? asLines : asLines.slice(0, -1),
        join(labelsFolder, name),
      );
    });
  return (await Promise.all(sets)).flat();
}
