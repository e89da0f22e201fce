import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import { readFileSync } from 'node:fs';
import type * as z from 'zod/v4';
import { describeReadError } from '../formats/bytes/json-text';
import { excerpt, identifierWords } from '../transcript/text';
import { configSchema, type Config } from './config';

export interface ConfigProblem {
  /** Counted from 1. */
  line: number;
  message: string;
}

export interface ConfigFile {
  path: string;
  /** The settings that are valid. */
  config: Config;
  errors: ConfigProblem[];
  /** The line on which each tool in `config` is named. */
  toolLines: Map<string, number>;
}

/** The path of a configuration file, a file that was already read, or nothing for the defaults. */
export type ConfigSource = string | ConfigFile | undefined;

const DEFAULTS: Config = configSchema.parse({});

interface InvalidSetting {
  /** A top-level key and, within `rules`, `checks` or `tools`, the name of the entry. */
  path: string[];
  message: string;
}

function invalidSettings(issue: z.core.$ZodIssue): InvalidSetting[] {
  const path = issue.path.map(String);
  if (issue.code !== 'unrecognized_keys' || path.length > 1)
    return [{ path: path.slice(0, 2), message: `${[...path, issue.message].join(': ')}.` }];
  const noun = path[0] === 'rules' ? 'rule' : 'setting';
  return issue.keys.map((key) => ({
    path: [...path, key],
    message: `There is no ${noun} named "${excerpt(key)}".`,
  }));
}

function withoutSettings(value: unknown, invalid: readonly InvalidSetting[]): unknown {
  const settings = value as Record<string, object>;
  for (const [key, name] of invalid.map(({ path }) => path)) {
    if (key === undefined) return {};
    if (name === undefined) Reflect.deleteProperty(settings, key);
    else Reflect.deleteProperty(settings[key] ?? {}, name);
  }
  return settings;
}

function parseConfig(path: string, text: string): ConfigFile {
  const syntaxErrors: ParseError[] = [];
  const tree = parseTree(text, syntaxErrors, { disallowComments: true });
  const lineAt = (offset: number): number => text.slice(0, offset).split('\n').length;
  const lineOf = (keys: string[]): number => {
    const node: Node | undefined = tree && findNodeAtLocation(tree, keys);
    return lineAt(node?.parent?.offset ?? 0);
  };

  const value: unknown = tree ? getNodeValue(tree) : {};
  const invalid = configSchema.safeParse(value).error?.issues.flatMap(invalidSettings) ?? [];
  const config = configSchema.parse(withoutSettings(value, invalid));
  // One syntax error leads to others, so only the first is worth showing.
  const syntax = syntaxErrors.slice(0, 1).map(({ offset, error }) => ({
    line: lineAt(offset),
    message: `This is not valid JSON: ${identifierWords(printParseErrorCode(error)).join(' ')}.`,
  }));
  const settings = invalid.map(({ path: keys, message }) => ({
    line: lineOf(keys),
    message: excerpt(message, 200),
  }));
  const toolLines = new Map(
    Object.keys(config.tools).map((name) => [name, lineOf(['tools', name])]),
  );
  return { path, config, errors: [...syntax, ...settings], toolLines };
}

/** Reads as much of a configuration file as is valid, and says where the rest is wrong. */
export function readConfigFile(path: string): ConfigFile {
  try {
    return parseConfig(path, new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    const message = `This file cannot be read: ${describeReadError(error)}.`;
    return { ...parseConfig(path, '{}'), errors: [{ line: 1, message }] };
  }
}

/** Throws, naming the line, if the file has an error. */
export function checkConfigFile({ path, errors: [first] }: ConfigFile): void {
  if (first)
    throw new Error(
      `The configuration ${path} has an error on line ${first.line}. ${first.message}`,
    );
}

/** Throws if a path is given and its file has an error. A file that was already read gives its valid settings. */
export function readConfig(source: ConfigSource): Config {
  if (typeof source !== 'string') return source?.config ?? DEFAULTS;
  const file = readConfigFile(source);
  checkConfigFile(file);
  return file.config;
}
