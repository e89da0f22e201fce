import { holdsFacts } from '../../reroll/arms';
import { loggedReply, type Arm } from '../../reroll/rollout';
import { describeEstimate } from '../../study/rerolls/estimate';
import {
  branchOf,
  departuresFromLog,
  jobsFor,
  runJobs,
  samplesOf,
  usageOf,
  type Job,
} from '../../study/rerolls/rerolling';
import type { LogEditor } from '../log-editor';
import { isAsLogged, type Draft } from './drafts';
import { askForSamples, perform, type Theatre } from './stage';

/** A reply that no longer holds the golden run's facts is the user's own. */
function repliesByArm({ plan, reply }: Draft): Map<Arm, string | undefined> {
  const logged = loggedReply(plan.source, plan.at);
  const replies = new Map<Arm, string | undefined>();
  if (!isAsLogged(plan, reply)) {
    if (reply === '') throw new Error('The new reply is empty. Write what the agent should say.');
    const quotes = plan.facts.map(({ quote }) => quote);
    replies.set(quotes.length > 0 && holdsFacts(reply, quotes) ? 'golden' : 'custom', reply);
  }
  return replies.set('unchanged', logged);
}

/** The second half of a reroll: continues the run from the draft, beside an unchanged control. */
export async function runReroll(theatre: Theatre, draft: Draft, editor: LogEditor): Promise<void> {
  const { plan } = draft;
  const stage = await theatre.stageOf(plan.ref.log, plan.source);
  const branches = [...repliesByArm(draft)].map(([arm, reply]) =>
    branchOf(plan, stage, arm, reply),
  );
  const notes = [
    ...branches.flatMap(({ warnings }) => warnings),
    ...departuresFromLog(plan.source, stage.models.assistant.name, stage.models.user.name),
  ];
  const samples = await askForSamples(
    theatre,
    branches.length > 1
      ? 'Reroll the new reply, and the logged one to compare'
      : 'Reroll the reply as logged',
    (count) => {
      const usages = branches.flatMap((branch) =>
        Array.from({ length: count }, () => usageOf(branch)),
      );
      return { spending: describeEstimate(usages, theatre.prices) };
    },
    notes,
  );

  const study = await theatre.session.study();
  const jobs: Job[] = [];
  for (const branch of branches)
    jobs.push(...jobsFor(branch, await samplesOf(study, branch), samples));
  await editor.reveal(theatre.session, draft.origin);
  await perform(theatre, jobs.length, (pace, onRollout) => runJobs(jobs, pace, onRollout));
  // Until here the draft stays open, so that a failure does not cost the user their edits.
  await draft.close();
}
