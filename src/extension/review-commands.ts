import { sampleOf, summariseGaps } from '../api';
import type { RunRef } from '../transcript/refs';
import { counted } from '../transcript/text';
import { chooseAndScan, SAMPLE_SIZE, type Scope } from './judge-command';
import type { LogSession } from './log-session';
import { inform } from './notify';
import type { Models } from './providers/models';

const REVIEW = { scan: 'review', title: 'Which runs should be reviewed?' } as const;

export async function reviewLog(session: LogSession, models: Models): Promise<void> {
  const [service, all] = await Promise.all([session.service(), session.refs()]);
  const left: RunRef[] = [];
  for (const ref of all) if (!(await service.isScanned(ref, 'review'))) left.push(ref);

  const scopes: Scope[] = [];
  if (left.length > SAMPLE_SIZE)
    scopes.push([`A sample of ${SAMPLE_SIZE} runs`, sampleOf(left, SAMPLE_SIZE)]);
  if (left.length < all.length)
    scopes.push([`The ${counted(left.length, 'run')} not yet reviewed`, left]);
  scopes.push([all.length === 1 ? 'The one run' : `All ${counted(all.length, 'run')}`, all]);
  await chooseAndScan(session, { ...REVIEW, scopes }, models.judge(), models);
}

/** Reviews the runs whose review failed, came in parts or misquoted, with a model that the user picks. */
export async function reviewAgain(session: LogSession, models: Models): Promise<void> {
  const incomplete = (await session.refs()).filter((ref) => {
    const gaps = summariseGaps([session.summaries.get(ref)?.notChecked ?? []]);
    return gaps.some(({ remedy }) => remedy === 'other-model');
  });
  if (incomplete.length === 0) {
    inform('No review of this log is incomplete, so there is nothing to try again.');
    return;
  }
  const label = `The ${counted(incomplete.length, 'run')} with an incomplete review`;
  const scopes: Scope[] = [[label, incomplete]];
  await chooseAndScan(session, { ...REVIEW, scopes }, await models.askForJudge(), models);
}
