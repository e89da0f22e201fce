import { APIConnectionError, APIConnectionTimeoutError, APIError } from 'openai';
import { faultOf } from './openai-errors';

const FIRST_WAIT = 500;
const LONGEST_WAIT = 60_000;
const RETRIES = { rateLimit: 5, other: 2 };

function requestedWait(headers: Headers | undefined): number {
  return (
    Number(headers?.get('retry-after-ms') ?? NaN) ||
    1000 * Number(headers?.get('retry-after') ?? NaN)
  );
}

/** How long to wait before trying again after this many failures in a row, or undefined to give up. */
export function waitAfter(error: unknown, failures: number): number | undefined {
  if (!(error instanceof APIError) || error instanceof APIConnectionTimeoutError) return undefined;
  const { status = 0, headers } = error as APIError;
  const fault = faultOf(error);
  const isRateLimit = fault === 'rate-limit';
  const isServerFault = fault === 'failure' && (status === 408 || status >= 500);
  const isPassing = error instanceof APIConnectionError || isServerFault;
  if (!(isRateLimit || isPassing) || failures > RETRIES[isRateLimit ? 'rateLimit' : 'other'])
    return undefined;
  // The jitter keeps requests that were refused together from all being retried together.
  const wait =
    requestedWait(headers) || FIRST_WAIT * 2 ** (failures - 1) * (0.75 + Math.random() / 2);
  return Math.min(wait, LONGEST_WAIT);
}
