import type { ConfigFile, ConfigProblem } from '../analysis/read-config';
import { excerpt } from '../transcript/text';
import type { LogService } from './service';

/** A warning for each tool that the file names and none of the logs has, which may be misspelt. */
export async function findUnknownTools(
  service: LogService,
  logs: readonly string[],
  { toolLines }: ConfigFile,
): Promise<ConfigProblem[]> {
  let names = [...toolLines.keys()];
  for (const log of logs) names = await service.absentTools(log, names);
  return names.map((name) => ({
    line: toolLines.get(name) ?? 1,
    message: `No open log has a tool named "${excerpt(name)}". Check its spelling, unless it is meant for another log.`,
  }));
}
