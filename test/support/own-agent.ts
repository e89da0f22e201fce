import {
  Budget,
  DEFAULT_CAPS,
  findRerollPoint,
  OwnAgent,
  planReroll,
  runRollouts,
} from '../../src/api';
import { cancellation, saveLines } from './gym';
import { says } from './model-server';
import { saveFile } from './runs';
import { JUDGED, open } from './stored';
import { never, useModel } from './use-model';

export const QUIET = { onRollout() {}, confirmWarnings() {}, onNote() {}, onFailure() {} };

/** A gym's log, with a simulated user who agrees once and then leaves. */
export async function gym() {
  const log = saveLines([cancellation('a', 'M-1')]);
  const service = await open(log);
  await service.open(log, saveFile('{"tools": {"baja_socio": "edit"}}', 'untold.config.json'));
  const user = await useModel([says('')]);
  user.server.script = ({ messages }) =>
    says(
      messages.at(-1)!.content!.includes('¿Tramito') ? 'Sí, señor.\u2028Gracias.' : '###STOP###',
    );
  const notices: string[] = [];

  const settingsFor = (address: string, { caps = {}, ...choice } = {}) => ({
    ownAgent: new OwnAgent({
      address,
      folder: process.cwd(),
      timeoutSeconds: 60,
      onNotice: (notice) => notices.push(notice),
      ...choice,
    }),
    modelFor: () => user.model,
    judge: undefined,
    environment: { kind: 'recorded', bridgeScript: '' } as const,
    caps: { ...DEFAULT_CAPS, steps: 8, ...caps },
    budget: new Budget({}),
  });
  async function reroll(address: string, { samples = 1, signal = never, ...choice } = {}) {
    const point = await findRerollPoint(service, { log, run: 0 }, { ...JUDGED, at: 4 });
    // The unwanted change is the logged cancellation.
    const made = { name: 'baja_socio', arguments: { member: 'M-1', fee: 0 } };
    const mistake = {
      kind: 'edit',
      description: 'Cancelled',
      index: 6,
      source: 'expected',
      made,
      allWanted: [],
      isExact: true,
      allowsHandoff: false,
    };
    const target = { source: 'expected', edits: [] };
    const arms = [{ arm: 'unchanged' as const }];
    const plan = await planReroll(
      service,
      [{ ...point, mistake, target }],
      arms,
      settingsFor(address, choice),
    );
    return runRollouts(plan, samples, { concurrency: 3, signal }, QUIET);
  }
  return { log, service, user, notices, settingsFor, reroll };
}
