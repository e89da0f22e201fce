const SECRET_NAME = /key|token|secret|passw|credential|auth/i;

/** A shorter value is more likely a setting, such as `true`, than a secret. */
const SHORTEST_SECRET = 8;

/** Each option of a command with its value, as in `--key=value` or `--key value`. */
function optionsIn(command: readonly string[]): [string, string | undefined][] {
  return command.flatMap((argument, position): [string, string | undefined][] => {
    const [, name, value] = /^(-[\w-]+)(?:=(.*))?$/s.exec(argument) ?? [];
    return name === undefined ? [] : [[name, value ?? command[position + 1]]];
  });
}

/** Hides the keys that an agent was given, in output that is about to be stored and shown. */
export function withoutSecrets(
  text: string,
  command: readonly string[],
  url: URL | undefined,
): string {
  const given = [
    ...Object.entries(process.env),
    ...optionsIn(command),
    ...(url?.searchParams ?? []),
  ];
  return given
    .filter(([name]) => SECRET_NAME.test(name))
    .map(([, value = '']) => value)
    .filter((value) => value.length >= SHORTEST_SECRET)
    .reduce((rest, secret) => rest.replaceAll(secret, '[hidden]'), text);
}
