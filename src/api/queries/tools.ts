import { inSlices } from '../../analysis/slices';
import type { OpenLogs } from '../workers/open-logs';

/** Those of the names that no run of the log declares, calls or expects as a tool. */
export async function absentTools(
  logs: OpenLogs,
  path: string,
  names: readonly string[],
): Promise<string[]> {
  const absent = new Set(names);
  const log = logs.logSet.log(path);
  await inSlices((await logs.indexOf(path)).entries, ({ position }) => {
    if (absent.size === 0) return;
    log.checkUsable();
    const { tools = [], messages, expected } = log.file.draft(position);
    const calls = messages.flatMap((message) => message.calls ?? []);
    for (const { name } of [...tools, ...calls, ...(expected?.actions ?? [])]) absent.delete(name);
  });
  return [...absent];
}
