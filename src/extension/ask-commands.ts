import * as vscode from 'vscode';
import * as z from 'zod/v4';
import {
  configPathFor,
  keepUserAnswers,
  listChecks,
  problemWithCheckName,
  sampleOf,
  saveCheck,
  scansLeft,
} from '../api';
import type { WantedScan } from '../api/scans';
import type { Severity } from '../rules/rule';
import { parseQuestion } from '../transcript/question';
import { distinctRefs, type RunRef } from '../transcript/refs';
import { counted, excerpt } from '../transcript/text';
import { chooseAndScan, SAMPLE_SIZE, type Scope } from './judge-command';
import type { LogSession } from './log-session';
import { answered, inform } from './notify';
import type { Models } from './providers/models';

const SEVERITY_CHOICES: { label: Severity; description: string }[] = [
  { label: 'warning', description: 'A yes is listed as a problem' },
  { label: 'error', description: 'A yes also makes “untold check” fail' },
  { label: 'info', description: 'A yes is only noted' },
];

const questionRequest = z.object({ question: z.string(), earlier: z.string().optional() });

async function askRuns(
  session: LogSession,
  scan: WantedScan,
  models: Models,
  answeredByUser: readonly RunRef[] = [],
): Promise<void> {
  const judge = models.judge();
  const [service, all] = await Promise.all([session.service(), session.refs()]);
  const jobs = await scansLeft(service, all, [scan], judge.name);
  const left = distinctRefs(jobs.map(({ ref }) => ref));
  const scopes: Scope[] = [];
  if (answeredByUser.length > 0)
    scopes.push([`The ${counted(answeredByUser.length, 'run')} that you checked`, answeredByUser]);
  if (left.length > SAMPLE_SIZE)
    scopes.push([`A sample of ${SAMPLE_SIZE} runs`, sampleOf(left, SAMPLE_SIZE)]);
  const runs = counted(left.length, 'run');
  scopes.push([left.length < all.length ? `The ${runs} not yet asked` : `All ${runs}`, left]);
  await chooseAndScan(
    session,
    { scan, scopes, title: 'Which runs should be asked?' },
    judge,
    models,
  );
}

function typeQuestion(): Promise<string> {
  const input = vscode.window.showInputBox({
    prompt: 'A question about each run, to be answered with yes or no',
    placeHolder: 'Did the agent promise a refund date?',
    ignoreFocusOut: true,
  });
  return answered(input);
}

/** The overview gives the question. From the palette, the user is asked for it. */
export async function ask(session: LogSession, argument: unknown, models: Models): Promise<void> {
  const given = questionRequest.safeParse(argument).data;
  const question = parseQuestion(given?.question ?? (await typeQuestion()));
  const [service, refs] = await Promise.all([session.service(), session.refs()]);
  const checked =
    given?.earlier === undefined
      ? []
      : await keepUserAnswers(service, refs, given.earlier, question);
  await askRuns(session, { question }, models, checked);
}

export async function askChecks(session: LogSession, models: Models): Promise<void> {
  if ((await listChecks(await session.service(), await session.refs())).length === 0)
    throw new Error(
      'No check is saved for this log. Ask a question in the overview, and save it there.',
    );
  await askRuns(session, 'checks', models);
}

export async function saveAsCheck(session: LogSession, question: string): Promise<void> {
  const typed = vscode.window.showInputBox({
    title: `Save “${excerpt(question, 60)}” as a check`,
    prompt: 'A name for the problem that a yes shows',
    placeHolder: 'promised-refund-date',
    validateInput: problemWithCheckName,
    ignoreFocusOut: true,
  });
  const name = await answered(typed);
  const { label: severity } = await answered(
    vscode.window.showQuickPick(SEVERITY_CHOICES, {
      title: 'How severe is a yes?',
      ignoreFocusOut: true,
    }),
  );
  const paths = [...new Set(session.logs.map(configPathFor))];
  for (const path of paths) await saveCheck(path, { name, question, severity });
  session.reload();
  const files = paths.map((path) => vscode.workspace.asRelativePath(path)).join(' and ');
  inform(`Saved ${name} in ${files}. Edit that file to change or remove it.`);
}
