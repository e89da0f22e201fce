import type { ScannerName } from '../scanners/registry';
import type {} from '../store/collections';
import type { Address, RunRef } from '../study/refs';
import { describeScanPlan, planScans, runScans, type ScanProgress } from '../study/scanning/scans';
import { counted } from '../transcript/text';
import type { LogSession } from './log-session';
import type { Models } from './models/models';
import { inform, warn, withProgress } from './notify';
import { readSettings } from './settings';

function report(results: readonly ScanProgress[]): void {
  const failures = results.flatMap((result) => (result.status === 'skipped' ? result.reason : []));
  const dropped = results.reduce(
    (sum, each) => sum + (each.status === 'done' ? each.dropped : 0),
    0,
  );
  const judged = `The judge read ${counted(results.length - failures.length, 'run')}.`;
  const drops =
    dropped > 0 ? ` Left out for a quote that is not in the run: ${counted(dropped, 'item')}.` : '';
  if (failures.length === 0) inform(judged + drops);
  else
    warn(`${judged}${drops} It skipped ${counted(failures.length, 'run')}: ${failures[0] ?? ''}`);
}

export async function judge(
  session: LogSession,
  refs: readonly RunRef[],
  scanners: readonly ScannerName[],
  models: Models,
): Promise<void> {
  const study = await session.study();
  const model = models.judge();
  const plan = await planScans(study, refs, scanners, model.name);
  const results: ScanProgress[] = [];
  if (plan.requests > 0) await models.confirm(`${describeScanPlan(plan)}.`);
  try {
    await withProgress(`Judging at ${models.destination}`, plan.jobs.length, (signal, step) =>
      runScans(
        study,
        plan,
        model,
        { concurrency: readSettings().concurrency, signal },
        (result) => {
          results.push(result);
          step();
        },
      ),
    );
  } finally {
    session.probe = { kind: 'judge' };
    session.announce('labels');
  }
  if (plan.jobs.length > 0) report(results);
  else
    inform(
      `${model.name} has read this already. Its stored answers are shown, and nothing was sent.`,
    );
}

export async function toggleProbe(session: LogSession, address: Address): Promise<void> {
  const labels = await (await session.study()).labels(address, { kind: 'judge' });
  if (labels.judge === undefined) {
    inform('No judge has labelled this run yet. Choose Judge to have one do so.');
    return;
  }
  session.probe = { kind: session.probe.kind === 'judge' ? 'offline' : 'judge' };
  session.announce('labels');
}
