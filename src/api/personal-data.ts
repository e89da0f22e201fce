import { mergeMaskConfigs } from '../scanners/masking/config';
import { MadeUpValues } from '../scanners/masking/made-up-values';
import type { Masker } from '../scanners/masking/masker';
import { PersonalData } from '../scanners/masking/personal-data';
import { Placeholders } from '../scanners/masking/placeholders';
import type { RunRef } from '../transcript/refs';
import type { LogService } from './service';

/** What to mask in text from these runs, under all of their logs' configs. Undefined if masking is off. */
export async function personalDataOf(
  service: LogService,
  refs: readonly RunRef[],
): Promise<PersonalData | undefined> {
  const logs = [...new Set(refs.map(({ log }) => log))];
  const configs = await Promise.all(logs.map((log) => service.masking(log)));
  if (!configs.every((config) => config !== undefined)) return undefined;
  const data = new PersonalData(mergeMaskConfigs(configs));
  for (const ref of refs) data.learnFrom(await service.run(ref));
  return data;
}

/** Puts placeholders in text from these runs, for a person or a model to read. Undefined if masking is off. */
export async function placeholdersFor(
  service: LogService,
  refs: readonly RunRef[],
): Promise<Masker | undefined> {
  const data = await personalDataOf(service, refs);
  return data && new Placeholders(data);
}

/** Puts made-up values in text from these runs, for an agent to act on. Undefined if masking is off. */
export async function madeUpValuesFor(
  service: LogService,
  refs: readonly RunRef[],
): Promise<Masker | undefined> {
  const data = await personalDataOf(service, refs);
  return data && new MadeUpValues(data);
}
