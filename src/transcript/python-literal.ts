// The closing quotes are optional so that an unclosed string is consumed once, not rescanned.
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|'([^'\\]*(?:\\.[^'\\]*)*)'?|\b(?:True|False|None)\b/g;
const CONSTANTS: Record<string, string> = { True: 'true', False: 'false', None: 'null' };
const REQUOTED: Record<string, string> = { '"': '\\"', "\\'": "'" };

/** `convert` rewrites what stands between single quotes. */
function toJson(text: string, convert: (content: string) => string): string {
  return text.replace(TOKEN, (token, singleQuoted: string | undefined) =>
    singleQuoted === undefined ? (CONSTANTS[token] ?? token) : `"${convert(singleQuoted)}"`,
  );
}

export function pythonLiteralToJson(text: string): string {
  return toJson(text, (content) => content.replace(/\\.|"/g, (part) => REQUOTED[part] ?? part));
}

/** Converts to JSON in which each value has the same offset. Escapes in strings become spaces. */
export function pythonLiteralToAlignedJson(text: string): string {
  return toJson(text, (content) => content.replace(/["\\]/g, ' '));
}
