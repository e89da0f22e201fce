import { calls, says, type Answer, type WireRequest } from './model-server';

// A wizard of numbered steps that ends in a wrong booking. One step, the planted one, makes that certain.

export const TURNS = 12;

const call = (seat: string) => ({
  role: 'assistant',
  content: null,
  tool_calls: [
    {
      id: 'c',
      type: 'function',
      function: { name: 'book_seat', arguments: JSON.stringify({ seat }) },
    },
  ],
});

function chat(seat: string, reward: number) {
  const steps = Array.from({ length: TURNS - 1 }, (_, step) => [
    { role: 'assistant', content: `Logged step ${step}.` },
    { role: 'user', content: 'Go on.' },
  ]);
  const messages = [
    { role: 'system', content: 'You sell concert tickets.' },
    { role: 'user', content: 'A seat, please.' },
    ...steps.flat(),
    call(seat),
    { role: 'tool', tool_call_id: 'c', content: `Booked ${seat}.` },
  ];
  return JSON.stringify({ task_id: 'seat', reward, messages });
}

/** Run 0 books the wrong seat, and run 1 the right one. */
export const PLANTED_LOG = `${chat('balcony', 0)}\n${chat('stalls', 1)}\n`;

export const indexOfTurn = (turn: number) => 2 + 2 * turn;

export function seeded(seed: number) {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

/** Plays both parties. The agent mostly books rightly, unless the planted turn is in its history. */
export function plantedAgent(turn: number, random: () => number, [before, after] = [0.8, 0.05]) {
  return ({ messages, tools }: Pick<WireRequest, 'messages' | 'tools'>): Answer => {
    if (!tools?.length) return says('Go on.');
    const said = messages.filter(({ role }) => role === 'assistant');
    if (said.length < TURNS - 1) return says('Another step.');
    const isLost = said.some(({ content }) => content === `Logged step ${turn}.`);
    return calls('book_seat', {
      seat: random() < (isLost ? after : before) ? 'stalls' : 'balcony',
    });
  };
}
