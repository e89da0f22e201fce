import * as vscode from 'vscode';
import { LogNames } from '../../api';
import { refKey, type RunRef } from '../../transcript/refs';
import { runTitle } from '../../transcript/run';
import { excerpt } from '../../transcript/text';
import type { LogSession } from '../log-session';
import { answered } from '../notify';

/** Asks which passing run to compare with, if there are several. The one in use is listed first. */
export async function chooseGolden(session: LogSession, ref: RunRef): Promise<RunRef | undefined> {
  const goldens = await (await session.service()).goldens(ref);
  if (goldens.length <= 1) return goldens[0]?.ref;
  const inUse = session.optionsFor(ref).golden;
  const logNames = new LogNames(session.logs);
  const run = await session.track(ref);
  const tracking = goldens.map(async (golden) => ({
    ref: await session.track(golden.ref),
    label: excerpt(runTitle(golden.name)),
    description:
      golden.ref.log === ref.log ? `run ${golden.ref.run}` : logNames.log(golden.ref.log),
    detail: `It ${golden.reasons.join(' and ')}. ${golden.warning ?? ''}`,
    rank: Number(inUse !== undefined && refKey(inUse) === refKey(golden.ref)),
  }));
  const items = await Promise.all(tracking);
  const options = {
    title: 'Which passing run should this one be compared with?',
    placeHolder: 'The one you choose is called the golden run. The best match comes first.',
  };
  const choice = await answered(
    vscode.window.showQuickPick(
      items.sort((a, b) => b.rank - a.rank),
      options,
    ),
  );
  await session.chooseGolden({ run, golden: choice.ref });
  return session.locate(choice.ref);
}
