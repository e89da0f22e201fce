import { printable } from '../transcript/text';

export const EXIT_FINDINGS = 1;
export const EXIT_FAILURE = 2;

/** `JSON.stringify` does not escape these characters, and a terminal would act on them. */
const TERMINAL_CONTROLS = /[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

export function printJson(row: object): void {
  const escape = (control: string): string =>
    `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`;
  process.stdout.write(`${JSON.stringify(row).replace(TERMINAL_CONTROLS, escape)}\n`);
}

/** Progress and remarks go to standard error, so that standard output can be piped. */
export function note(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export function raiseExitCode(code: number): void {
  process.exitCode = Math.max(Number(process.exitCode ?? 0), code);
}

/** Reports something that could not be done, and lets the rest of the work go on. */
export function fail(text: string): void {
  note(`untold: ${text}`);
  raiseExitCode(EXIT_FAILURE);
}
