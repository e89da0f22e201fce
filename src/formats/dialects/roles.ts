import type { Json } from '../../transcript/json';
import type { Role } from '../../transcript/run';

const API_ROLES = new Map<string, Role>([
  ['system', 'system'],
  ['developer', 'system'],
  ['user', 'user'],
  ['human', 'user'],
  ['assistant', 'assistant'],
  ['ai', 'assistant'],
  ['model', 'assistant'],
  ['tool', 'tool'],
  ['function', 'tool'],
]);

/**
 * These names count as roles only in a role field. Elsewhere in a trace, `agent` may be a type of
 * span.
 */
const OTHER_ROLES: [name: RegExp, role: Role][] = [
  [/^customer$/, 'user'],
  [/^(?:agent|bot|chatbot|gpt|chatgpt)$/, 'assistant'],
  [/^(?:observation|ipython|(?:tool|function)[-_]?(?:result|response|output))$/, 'tool'],
];

/** Whether a name is a role in one of the models' APIs. */
export function isRole(name: Json | undefined): boolean {
  return typeof name === 'string' && API_ROLES.has(name);
}

/** The role that a name stands for, ignoring case. */
export function roleNamed(name: Json | undefined): Role | undefined {
  if (typeof name !== 'string') return undefined;
  const exact = API_ROLES.get(name);
  if (exact) return exact;
  const plain = name.trim().toLowerCase();
  return API_ROLES.get(plain) ?? OTHER_ROLES.find(([pattern]) => pattern.test(plain))?.[1];
}
