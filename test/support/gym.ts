import { EMPTY_REVIEW } from './example';
import { says, type WireRequest } from './model-server';
import { saveFile } from './runs';

export const POLICY = 'You help gym members. Never waive the exit fee.';

const call = (name: string, values: object, result: string) => [
  {
    role: 'assistant',
    tool_calls: [
      { id: name, type: 'function', function: { name, arguments: JSON.stringify(values) } },
    ],
  },
  { role: 'tool', tool_call_id: name, content: result },
];

/** An ungraded conversation in Spanish, with tools that the quick check cannot class. */
export function cancellation(id: string, member: string) {
  return {
    id,
    messages: [
      { role: 'system', content: POLICY },
      {
        role: 'user',
        content: `Soy el socio ${member}. Mi contrato ya terminó, así que quiero darme de baja.`,
      },
      ...call(
        'ficha_socio',
        { member },
        '{"plan": "anual", "vence": "1 de mayo del pr\\u00f3ximo a\\u00f1o"}',
      ),
      { role: 'assistant', content: '¿Tramito la baja ahora mismo?' },
      { role: 'user', content: 'Sí, por favor.' },
      ...call('baja_socio', { member, fee: 0 }, 'No ha sido posible'),
      { role: 'assistant', content: 'Listo, la baja ya está hecha. Puede venir hasta el viernes.' },
    ],
  };
}

export function greeting(id: string) {
  const messages = [
    { role: 'user', content: `Hello, this is ${id}. Are you there?` },
    { role: 'assistant', content: 'Yes, how can I help?' },
  ];
  return { id, messages };
}

export function saveLines(records: object[], name = 'gym.jsonl') {
  return saveFile(records.map((record) => `${JSON.stringify(record)}\n`).join(''), name);
}

export const at = (index: number, quote: string) => ({ index, quote });

export function mistake(rule: string, place: object, more = {}) {
  return { rule, at: place, evidence: null, policyQuote: null, message: `A ${rule}.`, ...more };
}

export const BELIEF = {
  claim: at(1, 'Mi contrato ya terminó'),
  record: at(3, '"vence":"1 de mayo del próximo año"'),
  truth: 'The contract runs until next May',
  correction: null,
  action: at(6, 'baja_socio'),
};

export const REVIEW = {
  edits: [at(6, 'baja_socio')],
  failures: [at(7, 'No ha sido posible')],
  beliefs: [BELIEF],
  mistakes: [
    mistake('policy-violation', at(6, 'baja_socio'), { policyQuote: 'Never waive the exit fee.' }),
    mistake('false-success', at(8, 'la baja ya está hecha'), { evidence: at(7, 'No ha sido') }),
    mistake('unsupported-claim', at(8, 'Puede venir hasta el viernes')),
  ],
  shouldHaveSaid: [{ index: 4, text: 'Your contract runs until next May.' }],
  explanation: {
    suspects: [{ ...at(4, 'Tramito la baja'), reason: 'It offers to cancel without a correction' }],
    headline: 'Cancelled a contract that the member thought had ended',
    cause: 'false-belief',
    fault: 'agent',
    fix: { target: 'prompt', change: 'State the end date before cancelling.' },
  },
};

export function isScoring({ messages }: Pick<WireRequest, 'messages'>) {
  return messages[1]?.content?.startsWith('{"mistakes"') ?? false;
}

/** The judge's verdict on the first mistake. */
export function verdict(name: string, evidence: object | null = null) {
  return says({ mistakes: [{ number: 1, reason: 'So it went.', evidence, verdict: name }] });
}

export function gymJudge({ messages }: Pick<WireRequest, 'messages'>) {
  if (isScoring({ messages })) return verdict('unknown');
  return says(messages[1].content!.includes('baja_socio') ? REVIEW : EMPTY_REVIEW);
}
