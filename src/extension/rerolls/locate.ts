import {
  DEFAULT_MAX_ROLLOUTS,
  describeEstimateBriefly,
  planLocate,
  runLocate,
  whyNotFixable,
} from '../../api';
import { refOf } from '../../transcript/refs';
import type { Destination } from '../../webview/protocol';
import { chooseAmount, playWithProgress, type RolloutCommand } from './rollouts';
import { findScorablePoint } from './scorable-point';

const LIMITS = [DEFAULT_MAX_ROLLOUTS, DEFAULT_MAX_ROLLOUTS / 2, DEFAULT_MAX_ROLLOUTS * 2];

/** Searches for the turn at which a run's failure became certain, and draws it in the Rollouts tab. */
export async function locateTurn(command: RolloutCommand, destination: Destination): Promise<void> {
  const { session, editor, settings } = command;
  const run = await session.track(destination);
  const ref = refOf(run);
  const point = await findScorablePoint(command, ref, session.optionsFor(ref), (found) =>
    whyNotFixable(found, settings.judge !== undefined),
  );
  const plan = await planLocate(await session.service(), point, settings);
  const choices = LIMITS.map((most) => {
    const proposal = plan.propose(most);
    const cost = describeEstimateBriefly(proposal.estimate, settings.budget.limits.prices);
    const label = `Up to ${most} rollouts`;
    return { value: most, proposal, label, description: `if all are needed, ${cost}` };
  });
  const title = 'Find the turn at which the failure became certain';
  const notes = [plan.propose(DEFAULT_MAX_ROLLOUTS).power, ...plan.notes];
  const most = await chooseAmount(command, choices, { title, notes });

  await editor.reveal(session, { ...(await session.locate(run)), tab: 'rollouts' });
  await playWithProgress(command, most, (work, listener) => runLocate(plan, most, work, listener));
}
