import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { DIALECTS } from '../../src/sql/dialect.js';

const SOURCE = fileURLToPath(new URL('../../src', import.meta.url));

/** Where a dialect's name may be compared. `stores/` has a `dialect` of its own, for the Docket. */
const EXEMPT_FOLDERS = ['sql/dialects/', 'stores/'];

/** Files that still compare one. Ask `DialectSpec` a question instead of adding to them. */
const EXCEPTIONS: readonly string[] = [
  'contract/contract-tables.ts',
  'contract/starter/outline.ts',
  'engines/connect/server-url.ts',
  'verify/passes/judge-example.ts',
];

const NAME = `'(?:${DIALECTS.join('|')})'`;
const COMPARISON = new RegExp(
  [
    `[=!]==? ${NAME}`,
    `${NAME} [=!]=`,
    `case ${NAME}`,
    `${NAME},? ?\\]\\)?\\.(?:includes|has)\\(`,
    'Partial<Record<Dialect\\b',
  ].join('|'),
);

const compares = (code: string): boolean => COMPARISON.test(code.replace(/\s+/g, ' '));

test.each([
  ["dialect === 'mysql'", true],
  ["spec.name !==\n  'sqlite'", true],
  ["case 'duckdb':", true],
  ["['postgres', 'mysql'].includes(dialect)", true],
  ['const quotes: Partial<Record<Dialect, string>> = {};', true],
  ['const quotes: Record<Dialect, string> = QUOTES;', false],
  ["quoteName(name, 'postgres')", false],
])('%j compares a dialect: %s', (code, expected) => {
  expect(compares(code)).toBe(expected);
});

test("only the listed files compare a dialect's name, since a new dialect would fall into their else", () => {
  const comparing = readdirSync(SOURCE, { recursive: true, encoding: 'utf8' })
    .map((path) => path.replaceAll(sep, '/'))
    .filter((path) => path.endsWith('.ts') && !EXEMPT_FOLDERS.some((folder) => path.startsWith(folder)))
    .filter((path) => compares(readFileSync(join(SOURCE, path), 'utf8')));
  expect(comparing.toSorted()).toEqual(EXCEPTIONS);
});
