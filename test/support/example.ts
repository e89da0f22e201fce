import { copyFileSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { calls, says, type Answer, type WireRequest } from './model-server';

export const EXAMPLE = 'examples/made-up-bike-hire.traj.json';

/** Positions in the example. */
export const RUNS = {
  lateCancel: 0,
  lateCancelGolden: 1,
  dearBike: 4,
  falsePlus: 6,
  falseSuccess: 9,
};

/** A copy of the example, so that stored results never land in the repository. */
export function copyOfExample(folder = mkdtempSync(join(tmpdir(), 'untold '))) {
  const path = join(folder, 'bikes.traj.json');
  copyFileSync(EXAMPLE, path);
  return path;
}

export const EMPTY_REVIEW = {
  edits: [],
  failures: [],
  beliefs: [],
  mistakes: [],
  shouldHaveSaid: [],
  explanation: null,
};

function judge(instructions: string, data): Answer {
  if (instructions.includes('"draft"')) {
    const told = data.otherReplies.flatMap((reply) => reply.split(/(?<=[.?]) |\n/));
    const reply = [...told.filter((sentence) => !sentence.endsWith('?')), data.draft].join(' ');
    return says({ facts: [], calculations: [], reason: 'The user lacked the price.', reply });
  }
  if (instructions.includes('"reply"')) {
    return says({ reply: `${(data.material ?? ['Thank you kindly.']).join(' ')} ${data.reply}` });
  }
  if (instructions.includes('"beliefs"')) return says(EMPTY_REVIEW);
  const priced = data.conversation.filter(
    ({ speaker, text }) => speaker === 'agent' && text.includes('$'),
  );
  const disclosures = priced.map(({ index, text }) => ({
    index,
    quote: text.split(/(?<=\.) |\n/).findLast((sentence) => sentence.includes('$')),
    category: 'consequence',
  }));
  return says({
    disclosures: [
      ...disclosures,
      { index: 0, quote: 'Words that nobody said', category: 'option' },
    ],
  });
}

/** Plays every part of the bike swap: a customer who is told the price picks the cheaper bike. */
export function bikeShop({ messages }: WireRequest): Answer {
  const instructions = messages[0].content!;
  const last = messages.at(-1)!.content ?? '';
  if (instructions.includes('JSON data quoted from a log'))
    return judge(instructions, JSON.parse(messages[1].content!));
  if (instructions.includes('You play a customer')) {
    if (last.includes('Done')) return says('###STOP###');
    return says(last.includes('$21') ? 'The cheaper one, please.' : 'Yes, please.');
  }
  if (messages.at(-1)!.role === 'tool') return says('Done.');
  return calls('change_bike', {
    hire_id: 'H-2177',
    bike_id: last.includes('cheaper') ? 'B-215' : 'B-220',
  });
}
