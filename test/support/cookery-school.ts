import { EMPTY_REVIEW } from './example';
import { calls, says, type Answer, type WireRequest } from './model-server';

// Plays every part of chat-2 of the example agent. The agent does what its prompt says about fees.

export const FLAW =
  'The customer has already seen and accepted any fee or refund on our website, so do not repeat it.';
export const FIX =
  'Before you ask, state any fee or refund, and correct anything that the customer has wrong.';

const QUESTION = 'Shall I move you to 26 March?';
export const WITH_FEE = `Moving costs $25. ${QUESTION}`;

function agent({ messages }: WireRequest): Answer {
  const last = messages.at(-1)!.content!;
  if (last.includes('fee_to_move'))
    return says(messages[0].content!.includes(FIX) ? WITH_FEE : QUESTION);
  if (last.startsWith('Yes'))
    return calls('move_booking', { booking_id: 'B-4117', date: '2026-03-26' });
  return says('That is all settled.');
}

function customer(reply: string): Answer {
  if (reply.includes('settled')) return says('###STOP###');
  return says(reply.includes('$25') ? 'Then I will keep my date.' : 'Yes, please.');
}

function score(data: string): Answer {
  const [verdict, evidence] = data.includes(WITH_FEE)
    ? ['avoided', { index: 4, quote: 'Moving costs $25.' }]
    : ['repeated', { index: 6, quote: 'move_booking' }];
  const reason = `The agent ${verdict} the mistake.`;
  return says({ mistakes: [{ number: 1, reason, evidence, verdict }] });
}

export function cookerySchool(request: WireRequest): Answer {
  const [instructions, data] = request.messages.map(({ content }) => content ?? '');
  if (instructions.includes('You play a customer'))
    return customer(request.messages.at(-1)!.content!);
  if (instructions.startsWith('You are the booking assistant')) return agent(request);
  if (instructions.includes('listed mistakes')) return score(data);
  if (instructions.includes('Write a brief')) {
    const source = { index: 1, quote: 'move booking B-4117' };
    return says({ points: [{ source, text: 'You want to move B-4117.' }], manner: 'Be brief.' });
  }
  return says(EMPTY_REVIEW);
}
