import { expect, test } from 'vitest';
import { countVerdicts, createLogService, measureAgreement, setLabel } from '../../src/api';
import { untold } from '../support/cli';
import { copyOfExample, RUNS } from '../support/example';
import { saveFile } from '../support/runs';

const OFFLINE = { kind: 'offline' } as const;

test('rejecting one mark says nothing of the marks that were left alone', async () => {
  const reply =
    'You can either renew the loan or return the book. A late fee of $4 will be charged. A second fee of $9 will be charged to your card.';
  const messages = [
    { role: 'user', content: 'What about my loan?' },
    { role: 'assistant', content: reply },
  ];
  const ref = { log: saveFile([{ messages }]), run: 0 };
  const service = createLogService('dist/worker.js');
  await service.open(ref.log, undefined);
  const { disclosures } = await service.labels(ref, OFFLINE);
  const [fee, ...otherFees] = disclosures.filter(({ category }) => category === 'consequence');
  const give = ({ index, start, end, category }, verdict) =>
    setLabel(service, ref, { kind: 'disclosure', index, start, end, category, verdict });
  const measure = async () => {
    const rows = await measureAgreement(service, [ref], ['offline', 'user'], OFFLINE);
    return Object.fromEntries(rows.map((row) => [row.category, row]));
  };

  await give(fee, 'rejected');
  expect(await measure()).toMatchObject({
    option: { onlyFirst: 0, both: 0, leftOut: 1 },
    consequence: { onlyFirst: 0, leftOut: 1 },
    'state-correction': { neither: 1 },
  });
  expect((await countVerdicts(service, [ref], () => ({ judgeChoice: OFFLINE }))).marks).toEqual([
    { category: 'consequence', accepted: 0, rejected: 1 },
  ]);
  for (const mark of otherFees) await give(mark, 'rejected');
  await give(
    disclosures.find(({ category }) => category === 'option')!,
    'accepted',
  );
  expect(await measure()).toMatchObject({
    option: { both: 1, leftOut: 0 },
    consequence: { onlyFirst: 1, leftOut: 0 },
  });
  await service.stopWorkers();
});

test('dismissed findings count as disagreement, even where no reply was marked', async () => {
  const log = copyOfExample();
  await untold(['dismiss', log, '--run', String(RUNS.falseSuccess), '--rule', 'false-success']);
  expect(
    (await untold(['agreement', log, '--between', 'offline,user', '--json'])).rows,
  ).toMatchObject([{ rule: 'false-success', source: 'offline', accepted: 0, dismissed: 1 }]);
});
