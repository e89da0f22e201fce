import type { Format } from './format';
import { atif } from './readers/atif';
import {
  CONVERSATIONS,
  LOOSE_MESSAGES,
  MESSAGE_ROWS,
  WRAPPED_CONVERSATIONS,
} from './readers/chat-formats';
import { claudeCode } from './readers/claude-code';
import { codex } from './readers/codex';
import { inspect } from './readers/inspect';
import { langfuse } from './readers/langfuse';
import { langSmith } from './readers/langsmith';
import { openAiAgents } from './readers/openai-agents';
import { SPAN_FORMATS } from './readers/spans';
import { tauBench } from './readers/tau-bench';
import { tau2 } from './readers/tau2';
import { toolSandbox } from './readers/tool-sandbox';

/** The first format that recognises a file's records reads it, so the most specific come first. */
export const FORMATS: readonly Format[] = [
  tauBench,
  tau2,
  toolSandbox,
  inspect,
  atif,
  claudeCode,
  codex,
  langfuse,
  langSmith,
  openAiAgents,
  ...MESSAGE_ROWS,
  ...LOOSE_MESSAGES,
  ...CONVERSATIONS,
  ...SPAN_FORMATS,
  ...WRAPPED_CONVERSATIONS,
];
