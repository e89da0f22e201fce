// Scores the quick check on the labelled conversations: npm run eval
// With flags of `untold review` after `--`, it reviews them and scores the review too.
import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { copyLogs, DOMAINS, score, type Share } from './score';

/** Reviews stay here between calls, so that a batch can be written now and read later. */
const FOLDER = '.test-output/eval';

function describe([part, whole]: Share) {
  return whole === 0 ? 'none' : `${(part / whole).toFixed(2)} (${part} of ${whole})`;
}

async function printScores(title: string, flags: string[]) {
  const table = {};
  for (const [name, domains] of Object.entries(DOMAINS)) {
    for (const [measure, share] of Object.entries(await score(domains, FOLDER, flags)))
      table[measure] = { ...table[measure], [name]: describe(share) };
  }
  console.log(title);
  console.table(table);
}

async function main() {
  mkdirSync(FOLDER, { recursive: true });
  const logs = copyLogs(Object.values(DOMAINS).flat(), FOLDER);
  await printScores('Quick check', ['--offline']);

  const flags = process.argv.slice(2);
  if (flags.length === 0) return;
  const review = spawnSync(
    process.execPath,
    ['dist/cli.js', 'review', ...logs, ...flags, '--json'],
    {
      stdio: ['inherit', 'pipe', 'inherit'],
      encoding: 'utf8',
    },
  );
  const rows = review.stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  const left = rows.filter(({ status }) => status !== 'reviewed').length;
  if (rows.length > 0 && left === 0)
    await printScores(`Review by ${rows[0].judge}`, ['--judge-model', rows[0].judge]);
  else console.log('The review is scored once every run has been reviewed.');
}

void main();
