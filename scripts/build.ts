import { build, type BuildOptions, type Plugin } from 'esbuild';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import * as z from 'zod/v4';
import { configSchema } from '../src/analysis/config';
import { testSchema } from '../src/reroll/regression/schema';
import { noticesFor } from './notices';

const common: BuildOptions = {
  bundle: true,
  outdir: 'dist',
  minify: true,
  metafile: true,
  sourcemap: 'linked',
  logLevel: 'warning',
};

/** V8 reads a large table faster as JSON text than as code. */
const jsonAsText: Plugin = {
  name: 'json-as-text',
  setup(bundler) {
    bundler.onLoad({ filter: /weights\.json$/ }, ({ path }) => ({
      contents: `export default JSON.parse(${JSON.stringify(readFileSync(path, 'utf8'))})`,
    }));
  },
};

/** The MCP server is a bundle of its own, so that no other command has to load it. */
const separateServer: Plugin = {
  name: 'separate-server',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\.\/mcp\/server$/ }, () => ({
      path: './mcp.js',
      external: true,
    }));
  },
};

/** A library that imports all of zod brings in its messages in some 50 languages, which slow every start. */
const englishZodOnly: Plugin = {
  name: 'english-zod-only',
  setup(bundler) {
    bundler.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    }));
  },
};

const node: BuildOptions = {
  plugins: [jsonAsText, englishZodOnly],
  ...common,
  platform: 'node',
  target: 'node20',
  // The main file of jsonc-parser hides its imports from bundlers.
  mainFields: ['module', 'main'],
};

async function main(): Promise<void> {
  rmSync('dist', { recursive: true, force: true });
  const results = await Promise.all([
    build({
      ...node,
      entryPoints: { cli: 'src/cli/main.ts' },
      banner: { js: '#!/usr/bin/env node' },
      plugins: [jsonAsText, englishZodOnly, separateServer],
    }),
    build({ ...node, entryPoints: { mcp: 'src/mcp/server.ts' } }),
    build({ ...node, entryPoints: { worker: 'src/api/workers/main.ts' } }),
    build({
      ...node,
      entryPoints: { extension: 'src/extension/extension.ts' },
      external: ['vscode'],
    }),
    build({
      ...common,
      entryPoints: { webview: 'src/webview/main.tsx' },
      target: 'chrome128',
      loader: { '.ttf': 'file' },
    }),
  ]);
  for (const [name, schema] of Object.entries({ config: configSchema, test: testSchema })) {
    const json = z.toJSONSchema(schema, { io: 'input', target: 'draft-7' });
    writeFileSync(`dist/untold.${name}.schema.json`, JSON.stringify(json, undefined, 2));
  }
  const sources = results.flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {}));
  writeFileSync('dist/THIRD-PARTY-NOTICES.txt', noticesFor(sources));
}

void main();
