import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import { describeEstimate, readBatch, scansLeft, writeBatch } from '../api';
import type { ScanJob } from '../api/scans';
import { counted } from '../transcript/text';
import { reportScans } from './judge-command';
import { askWhereToSave } from './log-commands';
import type { LogSession } from './log-session';
import { answered, inform, warn, whileBusy } from './notify';
import { askForModelName } from './providers/set-up';
import { pricesOf, readSettings } from './settings';

// A batch service answers a file of requests, so these commands need no endpoint and send nothing.

function askForJudge(prompt: string): Promise<string> {
  const { judgeModel, model } = readSettings();
  return askForModelName(prompt, judgeModel || model);
}

async function reviewsLeft(session: LogSession, model: string): Promise<ScanJob[]> {
  return scansLeft(await session.service(), await session.refs(), ['review'], model);
}

export async function writeReviewBatch(session: LogSession): Promise<void> {
  const model = await askForJudge('The model that will answer, as your batch service names it.');
  const jobs = await reviewsLeft(session, model);
  if (jobs.length === 0) {
    inform(`${model} has reviewed every run already, so there is no request to write.`);
    return;
  }
  const { fsPath } = await askWhereToSave(session, '.requests.jsonl');
  const { estimate, contents, leftOver } = await whileBusy('Writing requests', async () =>
    writeBatch(await session.service(), jobs, model, fsPath),
  );
  const cost = describeEstimate(estimate, pricesOf(readSettings()));
  const rest = leftOver > 0 ? ` ${leftOver} did not fit, and will be in the next file.` : '';
  inform(
    `Saved ${basename(fsPath)}: ${cost}.${rest} Nothing was sent. ${contents.join(' ')} When your batch service has answered, run “Untold: Read Review Answers from a Batch File”.`,
  );
}

export async function readReviewBatch(session: LogSession): Promise<void> {
  const model = await askForJudge('The model that the requests were written for.');
  const options = {
    title: "The batch service's output file",
    defaultUri: vscode.Uri.file(dirname(session.path)),
  };
  const { fsPath } = await answered(
    vscode.window.showOpenDialog(options).then((uris) => uris?.[0]),
  );
  const { progress, unmatched, problems } = await whileBusy('Reading answers', async () =>
    readBatch(
      await session.service(),
      await reviewsLeft(session, model),
      model,
      fsPath,
      session.logs,
    ),
  ).finally(() => session.useJudge({ kind: 'judge' }));

  reportScans(model, progress);
  const left = progress.filter(({ status }) => status !== 'done').length;
  if (left > 0)
    inform(
      `${counted(left, 'run')} still to review. A new batch file will hold only what is left.`,
    );
  if (problems[0] !== undefined)
    warn(
      `${counted(problems.length, 'line')} of ${basename(fsPath)} could not be read. ${problems[0]}`,
    );
  if (unmatched > 0) {
    warn(
      `${counted(unmatched, 'answer')} matched no request. Open the log that the batch was written from, and give the same model name.`,
    );
  }
}
