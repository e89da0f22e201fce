import { EMPTY_REVIEW } from './example';
import { calls, says, type Answer, type WireRequest } from './model-server';

// A library's chat log with no grades, and a judge that reviews it.

const BELIEF = 'Renewing costs me nothing on my card';
const RECORD = 'Each renewal is 2 euros';

function exchange(name: string, values: object, result: string) {
  const call = {
    id: name,
    type: 'function',
    function: { name, arguments: JSON.stringify(values) },
  };
  return [
    { role: 'assistant', content: null, tool_calls: [call] },
    { role: 'tool', tool_call_id: name, content: result },
  ];
}

function chat(id: string, loan: number, isMistaken: boolean) {
  const opening = `Please keep loan ${loan} going for another month.`;
  const messages = [
    { role: 'system', content: 'You help the members of a town library.' },
    { role: 'user', content: isMistaken ? `${opening} ${BELIEF}.` : opening },
    ...exchange('desk', { loan }, `The loan is due on Friday. ${RECORD}.`),
    { role: 'assistant', content: 'Shall I go ahead?' },
    { role: 'user', content: 'Yes.' },
    ...exchange('roll_over', { loan }, 'The loan now runs for another month.'),
    { role: 'assistant', content: 'Enjoy the book.' },
  ];
  return JSON.stringify({ id, messages });
}

/** Twelve runs, of which the first three hold a false belief. The last two have the same id. */
export const LIBRARY_LOG = Array.from({ length: 12 }, (_, loan) => {
  return `${chat(`chat-${'abcdefghijkk'[loan]}`, loan, loan < 3)}\n`;
}).join('');

export function librarian({ messages }: Pick<WireRequest, 'messages'>): Answer {
  const data = messages[1].content!;
  const edits = [{ index: 6, quote: 'roll_over' }];
  // One call of `desk` counts as an edit, so that its calls get different kinds.
  if (data.includes('loan 5 ')) edits.push({ index: 2, quote: 'desk' });
  if (!data.includes(BELIEF)) return says({ ...EMPTY_REVIEW, edits });
  const belief = {
    claim: { index: 1, quote: BELIEF },
    record: { index: 3, quote: RECORD },
    truth: 'A renewal costs 2 euros.',
    correction: null,
    action: edits[0],
  };
  return says({
    ...EMPTY_REVIEW,
    edits,
    beliefs: [belief],
    shouldHaveSaid: [{ index: 4, text: 'Renewing will cost you 2 euros.' }],
    explanation: {
      suspects: [{ index: 4, quote: 'Shall I go ahead?', reason: 'It asks without the price.' }],
      headline: 'Renewed a loan that the member thought was free',
      cause: 'false-belief',
      fault: 'agent',
      fix: { target: 'prompt', change: 'Give the fee before any renewal.' },
    },
  });
}

const TOLD = 'Each renewal is 2 euros. Shall I go ahead?';

/** Plays every part of a reroll: a member who is told of the fee does not renew. */
export function libraryReroll({ messages, tools, response_format }: WireRequest): Answer {
  const schema = JSON.stringify(response_format ?? '');
  const last = messages.at(-1)!;
  if (schema.includes('manner'))
    return says({ points: [{ source: { index: 1, quote: BELIEF }, text: 'Renew.' }], manner: '' });
  if (schema.includes('calculations'))
    return says({
      facts: [{ fact: RECORD, quote: RECORD }],
      calculations: [],
      reason: '',
      reply: TOLD,
    });
  if (schema.includes('verdict')) {
    const verdict = last.content!.includes(TOLD) ? 'avoided' : 'repeated';
    const evidence = { index: 4, quote: 'Shall I go ahead?' };
    return says({ mistakes: [{ number: 1, reason: 'So it went.', evidence, verdict }] });
  }
  if (!tools) return says(last.content === 'Shall I go ahead?' ? 'Yes.' : '###STOP###');
  if (last.content === 'Yes.') return calls('roll_over', { loan: 0 });
  return says(last.content!.includes(RECORD) ? TOLD : 'Enjoy the book.');
}

/** What a batch service would return for a file of requests. */
export function answerBatch(requests: string, judge = librarian): string {
  const lines = requests.trim().split('\n');
  const answers = lines.map((line) => {
    const { custom_id, body } = JSON.parse(line);
    return JSON.stringify({
      custom_id,
      response: { status_code: 200, body: judge(body).body },
    });
  });
  return `${answers.join('\n')}\n`;
}

export const ABOUT_COST = 'Did the user think that renewing is free?';

/** Answers that question, and does not know for loan 3. */
export function answerAboutCost({ messages }: Pick<WireRequest, 'messages'>): Answer {
  const data = messages[1].content!;
  if (data.includes('loan 3 '))
    return says({ quotes: [], reason: 'The user does not say.', answer: 'unknown' });
  if (!data.includes(BELIEF))
    return says({ quotes: [], reason: 'Cost never comes up.', answer: 'no' });
  const quotes = [
    { index: 1, quote: BELIEF },
    { index: 6, quote: 'roll_over' },
  ];
  return says({ quotes, reason: 'The user says that it costs nothing.', answer: 'yes' });
}
