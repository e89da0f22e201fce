import { isJsonObject, type Json } from '../transcript/json';

const BAD_GATEWAY = 502;

export interface ProviderError {
  message: string;
  code?: string | number | undefined;
}

/** Providers give an error as text, as an object, as that object under `error`, or in a list. */
export function providerError(body: Json | undefined): ProviderError {
  if (typeof body === 'string') return { message: body.trim() || 'no reason given' };
  if (Array.isArray(body) && body.length === 1) return providerError(body[0]);
  if (!isJsonObject(body)) return { message: JSON.stringify(body ?? 'no answer') };
  if (isJsonObject(body.error)) return providerError(body.error);

  const { message } = providerError(
    body.message ?? body.error ?? body.detail ?? JSON.stringify(body),
  );
  // OpenRouter says only "Provider returned error", and keeps the provider's words here.
  const upstream = isJsonObject(body.metadata) ? body.metadata.raw : undefined;
  return {
    message: upstream ? `${message}: ${providerError(upstream).message}` : message,
    code: typeof body.code === 'string' || typeof body.code === 'number' ? body.code : undefined,
  };
}

function isErrorStatus(value: unknown): value is number {
  return typeof value === 'number' && value >= 400 && value <= 599;
}

/** The failure in a response. A gateway may report one under status 200, with the real status as its code. */
export function failureIn(
  status: number,
  body: Json,
): (ProviderError & { status: number }) | undefined {
  const isOk = status >= 200 && status < 300;
  if (isOk && !(isJsonObject(body) && body.error)) return undefined;
  const error = providerError(body);
  return { ...error, status: [status, error.code].find(isErrorStatus) ?? BAD_GATEWAY };
}
