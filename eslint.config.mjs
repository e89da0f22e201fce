import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import tseslint from 'typescript-eslint';

// Imports run down this list only: see docs/architecture.md.
const FRONTS = ['extension', 'webview', 'cli', 'mcp'];
const CORE = [
  'api',
  'report',
  'reroll',
  'analysis',
  'explain',
  'rules',
  'compare',
  'scanners',
  'store',
  'formats',
  'models',
  'stats',
  'transcript',
];
const LAYERS = [...FRONTS, ...CORE];
const FREE_OF_IO = ['explain', 'rules', 'compare', 'stats', 'transcript', 'webview'];
// These are pure functions of a run and its annotations, so they may not run a scanner.
const GIVEN_ANNOTATIONS = ['explain', 'rules', 'compare'];

/** @param {string} layer */
function boundaries(layer) {
  const outOfReach = LAYERS.filter((other, position) => {
    return other !== layer && (FRONTS.includes(other) || position < LAYERS.indexOf(layer));
  });
  const allowProtocol = layer === 'extension' ? '(?!protocol$)' : '';
  const patterns = [
    {
      regex: `^(\\.\\./)+(${outOfReach.join('|')})(/${allowProtocol}|$)`,
      message: `${layer}/ may only import the layers below it.`,
    },
  ];
  // Named imports bundle all of zod's translations, and esbuild mis-orders the root entry beside the SDK's.
  patterns.push({ regex: '^zod$', message: "Write `import * as z from 'zod/v4'`." });
  if (layer !== 'extension') {
    patterns.push({ regex: '^vscode$', message: 'Only extension/ imports vscode.' });
  }
  if (FRONTS.includes(layer)) {
    const entry = layer === 'webview' ? 'api/display' : 'api';
    const hidden = CORE.filter((other) => other !== 'transcript').join('|');
    patterns.push({
      regex: `^(\\.\\./)+(?!${entry}$)(${hidden})(/|$)`,
      allowTypeImports: true,
      message: `A front end calls ${entry}. From other layers it may import only types, and transcript/.`,
    });
  }
  if (GIVEN_ANNOTATIONS.includes(layer)) {
    patterns.push({
      regex: '^(\\.\\./)+scanners/',
      allowTypeImports: true,
      message: `${layer}/ may import only types from scanners/. Add what it needs to Annotations.`,
    });
  }
  if (FREE_OF_IO.includes(layer)) {
    patterns.push({ regex: '^node:', message: `${layer}/ does no I/O.` });
  }
  return {
    files: [`src/${layer}/**`],
    rules: { 'no-restricted-imports': ['error', { patterns }] },
  };
}

export default defineConfig(
  globalIgnores(['dist', '.test-output', '.vscode-test']),
  js.configs.recommended,
  { files: ['test/**'], extends: [tseslint.configs.recommended] },
  {
    files: ['src/**/*.{ts,tsx}', 'scripts/**/*.ts'],
    extends: [tseslint.configs.strictTypeChecked, tseslint.configs.stylisticTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      eqeqeq: 'error',
      'no-nested-ternary': 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  LAYERS.map(boundaries),
);
