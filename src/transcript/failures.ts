import { isJsonObject, parseStructure, type Json, type JsonObject } from './json';
import type { ToolCall } from './run';
import { wordSet } from './words';

type Call = Pick<ToolCall, 'name' | 'kind' | 'arguments'>;

/** A result that starts like this is a failure, whatever the tool does. */
const ERROR_OPENING =
  /^\s*(?:[\w.]{0,80}(?:error|exception)(?::|\s*$)|\[?err(?:or)?\]?(?: [-–(\d]|\]| (?:executing|calling|while|in)\b)|an error (?:has )?occurred|traceback \(most|unknown action\b|<tool_use_error>|(?:failed|unable) to\b|(?:permission|access) denied\b|HTTP(?:\/[\d.]+)? [45]\d\d\b|[45]\d\d:? (?:bad|unauthori[sz]ed|forbidden|not found|conflict|unprocessable|too many|internal|service un|gateway|client error|server error)|\{\s*"error"\s*:\s*(?:"(?!(?:none|null|ok)?")|\{\s*"|true))/i;
/**
 * Matches an opening such as `SQL Error:` or `HTTP Error 404:`, and captures the words before
 * "error". A value such as `none` or `0.3` after the colon shows a field or a measurement.
 */
const NAMED_ERROR_OPENING =
  /^\s*((?:[a-z][\w-]{0,30} ){1,3})(?:error|exception)(?: \(?-?[a-z]{0,3}\d\w{0,9}\)?| \[\w{1,9}\]){0,2}:(?! ?(?:none\b|null\b|false\b|0\b|[-+±]?\d{0,9}(?:\.\d|\d ?%)))/i;
/**
 * The parts of software and the kinds of fault that name a call's error. Other words, as in "last
 * error" or "policy exception", may label a field of a record.
 */
const ERROR_SOURCES = wordSet(`sql mysql postgres postgresql sqlite database db query api http rpc
  grpc graphql mcp json tool function command execution runtime internal server client service system
  network connection request timeout validation input argument parameter syntax parse parsing type
  value authentication authorization auth permission fatal unexpected unknown unhandled uncaught`);
/**
 * An edit's result that starts like this is a failure. A lookup's result may only be describing a
 * record.
 */
const FAILED_EDIT_OPENING =
  /^\W{0,5}(?:(?:could not|couldn't|cannot|can't|not (?:[a-z]+ed|found|sent)|invalid)\b|(?:(?!no )[a-z]+:? ){0,3}(failed|failure|declined|denied|rejected|refused|unsuccessful|timed out)\b|(?:success|ok) ?[:=] ?false\b)/i;
/** A quick test that rules out most results, so that they need not be parsed. */
const MAY_HOLD_FAILURE =
  /[Ee]rr|ERR|[Ff]ail|FAIL|(?:ccess|ccessful|cceeded|ok)\\?["']: ?[Ff]alse|(?:tatus|ode)\\?["']: ?["']?[45]\d\d\b|(?:tatus|esult|utcome)\\?["']: ?\\?["'](?:[DdRr][Ee][CcNnJjFf]|[Nn][Oo][Tt]|[Uu][Nn]|[Ff][Oo]|[Ii][Nn][Vv]|[Tt][Ii])/;

// Keys and statuses are compared in lower case, without separators.
const SUCCESS_KEYS = wordSet('success successful succeeded issuccess ok');
const ERROR_KEYS = wordSet('error errors err iserror errorcode errormessage errormsg errortype');
const STATUS_KEYS = wordSet('status result outcome');
const HTTP_KEYS = wordSet('status statuscode httpstatus httpstatuscode httpcode');
const WRAPPER_KEYS = wordSet('result response output body data content structuredcontent text');
const DETAIL_KEYS = wordSet(`code message msg reason detail details description title type hint meta
  timestamp requestid traceid retryable retryafter headers jsonrpc`);
const ENVELOPE_KEYS = [SUCCESS_KEYS, ERROR_KEYS, STATUS_KEYS, HTTP_KEYS, WRAPPER_KEYS, DETAIL_KEYS];

/** These statuses say that the call itself failed. */
const CALL_FAILURES = wordSet('error failure fail notfound unauthorized forbidden timeout');
/**
 * These statuses may describe either the call or a record, such as a declined payment that was
 * looked up.
 */
const RECORD_FAILURES = wordSet('failed declined denied rejected refused unsuccessful invalid');
const NO_ERROR = wordSet('none null ok false 0');

function plain(word: string): string {
  return word.toLowerCase().replace(/[^a-z\d]/g, '');
}

function holdsSomething(value: Json | undefined): boolean {
  if (typeof value === 'string') return value !== '' && !NO_ERROR.has(value.toLowerCase());
  if (typeof value === 'object' && value !== null) return Object.values(value).some(holdsSomething);
  return Boolean(value);
}

function isHttpFailure(value: Json): boolean {
  return (typeof value === 'number' || typeof value === 'string') && /^[45]\d\d$/.test(`${value}`);
}

/** Whether the call asked for this outcome, as `reject_claim` does for "rejected". */
function askedFor(call: Call, status: string): boolean {
  const root = status.toLowerCase().replace(/i?ed$/, '');
  const values = Object.values(call.arguments ?? {}).filter((value) => typeof value === 'string');
  return call.name.toLowerCase().includes(root) || values.some((value) => plain(value) === status);
}

function isFailedStatus(status: string, call: Call, isRecord: boolean): boolean {
  if (call.kind === 'edit')
    return (CALL_FAILURES.has(status) || RECORD_FAILURES.has(status)) && !askedFor(call, status);
  if (isRecord) return false;
  return CALL_FAILURES.has(status) || (call.kind !== 'read' && RECORD_FAILURES.has(status));
}

function objectReportsFailure(object: JsonObject, call: Call): boolean {
  const fields = Object.entries(object).map(([key, value]) => ({ key: plain(key), value }));
  const valuesOf = (keys: ReadonlySet<string>): Json[] =>
    fields.filter(({ key }) => keys.has(key)).map(({ value }) => value);
  const flag = valuesOf(SUCCESS_KEYS).find((value) => typeof value === 'boolean');
  if (flag !== undefined) return !flag;

  const otherKeys = Object.keys(object).filter(
    (key) => !ENVELOPE_KEYS.some((keys) => keys.has(plain(key))),
  );
  const statuses = valuesOf(STATUS_KEYS).filter((value) => typeof value === 'string');
  // An error often repeats the call's arguments, and that alone does not make it a record.
  const isRecord = otherKeys.some(
    (key) => statuses.length > 0 || !Object.hasOwn(call.arguments ?? {}, key),
  );
  if (statuses.some((status) => isFailedStatus(plain(status), call, isRecord))) return true;
  // A record's `code` field may be any number, so it is ignored. An HTTP status in a record counts
  // only if the call was an edit.
  const codes = isRecord ? valuesOf(HTTP_KEYS) : [...valuesOf(HTTP_KEYS), object.code ?? null];
  if ((!isRecord || call.kind === 'edit') && codes.some(isHttpFailure)) return true;

  // Errors that come with data or a good status do not fail the call. They are warnings, or part of
  // the record that was looked up.
  const hasGoodStatus = statuses.some((status) => !RECORD_FAILURES.has(plain(status)));
  const isPartial = 'errors' in object && (holdsSomething(object.data) || hasGoodStatus);
  const isAboutCall = !isPartial && (!isRecord || (call.kind === 'edit' && !hasGoodStatus));
  if (isAboutCall && valuesOf(ERROR_KEYS).some(holdsSomething)) return true;
  return !isRecord && valuesOf(WRAPPER_KEYS).some((inner) => valueReportsFailure(inner, call));
}

function valueReportsFailure(value: Json | undefined, call: Call): boolean {
  if (typeof value === 'string') return reportsFailure(value, call);
  if (isJsonObject(value)) return objectReportsFailure(value, call);
  return Array.isArray(value) && value.length === 1 && valueReportsFailure(value[0], call);
}

function opensWithNamedError(result: string): boolean {
  const words = NAMED_ERROR_OPENING.exec(result)?.[1]?.trim().split(' ');
  return words?.every((word) => ERROR_SOURCES.has(plain(word))) ?? false;
}

/** Whether a tool's result says that the call failed, in JSON, as Python prints it, or in prose. */
export function reportsFailure(result: string, call: Call): boolean {
  if (ERROR_OPENING.test(result) || opensWithNamedError(result)) return true;
  if (/^\s*[[{]/.test(result))
    return MAY_HOLD_FAILURE.test(result) && valueReportsFailure(parseStructure(result), call);
  const opening = call.kind === 'edit' ? FAILED_EDIT_OPENING.exec(result) : null;
  return opening !== null && (opening[1] === undefined || !askedFor(call, plain(opening[1])));
}
