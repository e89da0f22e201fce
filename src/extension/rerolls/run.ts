import { armOfReply, planReroll, runRollouts, withFreshArm } from '../../api';
import type { Draft } from './drafts';
import { askForSamples, playWithProgress, type RolloutCommand } from './rollouts';
import { findScorablePoint } from './scorable-point';

/** The second half of a reroll: continues the run from the draft, beside an unchanged control. */
export async function runReroll(command: RolloutCommand, draft: Draft): Promise<void> {
  const { session, editor, settings } = command;
  const { reply, at, tab } = draft;
  const ref = await session.locate(draft.run);
  const golden = draft.golden && (await session.find(draft.golden).catch(() => undefined));
  const service = await session.service();
  const point = await findScorablePoint(command, ref, {
    judgeChoice: session.judgeChoice,
    golden,
    at,
  });
  const arm = armOfReply(point, reply, draft.goldenReply);
  if (arm !== 'unchanged' && reply === '')
    throw new Error('The new reply is empty. Write what the agent should say.');
  const edited = arm === 'unchanged' ? [] : [{ arm, text: reply }];
  const arms = withFreshArm([...edited, { arm: 'unchanged' }], [point], settings);
  const plan = await planReroll(service, [point], arms, settings);
  const title =
    edited.length > 0
      ? 'Reroll the new reply, and the logged one to compare'
      : 'Reroll the reply as logged';
  const samples = await askForSamples(command, title, plan);

  const versus = tab === 'compare' ? golden : undefined;
  await editor.reveal(session, { ...(await session.locate(draft.run)), tab, versus });
  await playWithProgress(command, plan.arms.length * samples, (work, listener) =>
    runRollouts(plan, samples, work, listener),
  );
  // Until here the draft stays open, so that a failure does not cost the user their edits.
  await draft.close();
}
