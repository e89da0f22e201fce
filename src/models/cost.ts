import { counted } from '../transcript/text';
import type { Usage } from './chat-model';

export const DEFAULT_CURRENCY = 'USD';

/** The price of a million tokens. */
export interface Prices {
  input: number;
  output: number;
  currency: string;
}

export function totalTokens({ inputTokens, outputTokens }: Usage): number {
  return inputTokens + outputTokens;
}

export function costOf({ inputTokens, outputTokens }: Usage, prices: Prices): number {
  return (inputTokens * prices.input + outputTokens * prices.output) / 1e6;
}

/** A small amount keeps two significant digits, so that it is not shown as 0.00. */
export function describeMoney(amount: number, { currency }: Prices): string {
  const decimals = amount > 0 && amount < 0.01 ? 1 - Math.floor(Math.log10(amount)) : 2;
  return `${amount.toFixed(Math.min(decimals, 10))} ${currency}`;
}

export function describeUsage(usage: Usage, prices: Prices | undefined): string {
  const cost = prices ? `, costing ${describeMoney(costOf(usage, prices), prices)}` : '';
  return `${counted(usage.requests, 'request')} and ${counted(totalTokens(usage), 'token')}${cost}`;
}

function roughly(tokens: number): number {
  return Number(tokens.toPrecision(2));
}

/** An estimate in few words, for a row of a list. */
export function describeEstimateBriefly(usage: Usage, prices: Prices | undefined): string {
  const cost = prices ? `, ${describeMoney(costOf(usage, prices), prices)}` : '';
  return `about ${counted(usage.requests, 'request')} and ${counted(roughly(totalTokens(usage)), 'token')}${cost}`;
}

export function describeEstimate(usage: Usage, prices: Prices | undefined): string {
  const input = counted(roughly(usage.inputTokens), 'input token');
  const output = counted(roughly(usage.outputTokens), 'output token');
  const cost = prices ? `, costing about ${describeMoney(costOf(usage, prices), prices)}` : '';
  return `about ${counted(usage.requests, 'request')}, ${input} and ${output}${cost}`;
}
