import { planReroll, runRollouts, withFreshArm } from '../../api';
import type { Arm } from '../../reroll/rollout';
import { refOf } from '../../transcript/refs';
import type { Destination } from '../../webview/protocol';
import { inform } from '../notify';
import { askForSamples, playWithProgress, type RolloutCommand } from './rollouts';
import { findScorablePoint } from './scorable-point';

/** With fewer rollouts of each arm, even a clear difference could be chance. */
const SUGGESTED_SAMPLES = 5;

const VERSIONS: Partial<Record<Arm, string>> = {
  golden: 'a better reply',
  unchanged: 'the logged reply',
  fresh: "the agent's own",
};

/** Tests a finding in one step: the judge writes the better reply, and it is played beside a control. */
export async function testFix(command: RolloutCommand, destination: Destination): Promise<void> {
  const { session, editor, settings } = command;
  const run = await session.track(destination);
  const ref = refOf(run);
  const at = destination.rollout === undefined ? destination.index : undefined;
  const point = await findScorablePoint(command, ref, { ...session.optionsFor(ref), at });
  const arms = withFreshArm([{ arm: 'golden' }, { arm: 'unchanged' }], [point], settings);
  const plan = await planReroll(await session.service(), [point], arms, settings);
  for (const { reason } of plan.leftOut)
    inform(`No better reply is tried, because ${reason}. Choose Reroll to write one yourself.`);
  if (plan.arms.length === 0) return;
  const tried = arms.filter(({ arm }) => !plan.leftOut.some((each) => each.arm === arm));
  const versions = tried.map(({ arm }) => VERSIONS[arm] ?? arm);
  const title = `Test a fix at message ${point.at}: try ${new Intl.ListFormat('en-GB').format(versions)}`;
  const samples = await askForSamples(command, title, plan, SUGGESTED_SAMPLES);

  await editor.reveal(session, { ...(await session.locate(run)), tab: 'rollouts' });
  await playWithProgress(command, plan.arms.length * samples, (work, listener) =>
    runRollouts(plan, samples, work, listener),
  );
}
