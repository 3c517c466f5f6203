// Seeded text for the lexer and parser: operators with no parentheses, damaged queries, and quoting traps.

import fc from 'fast-check';
import type { Dialect } from '../../../src/sql/dialect.js';
import { dialectSpec } from '../../../src/sql/dialects/index.js';
import { sampleQueries } from '../support/fixtures.js';

const TAILS = ['IS NULL', 'IS NOT NULL', 'IS TRUE', 'IS NOT FALSE', 'IN (1, 2)', 'NOT IN (0)'];
const WORDY = new Set([
  'IS',
  'ISNULL',
  'NOTNULL',
  'IN',
  'BETWEEN',
  'SIMILAR',
  'COLLATE',
  'AT',
  'OVERLAPS',
  'SOUNDS',
  'MEMBER',
  'MATCH',
]);
const OWN_TAILS: Partial<Record<Dialect, string[]>> = {
  postgres: ['::int', 'IN (1)::int', 'ISNULL', 'COLLATE "C"', '= ANY (a)', 'IN (SELECT 1)'],
  duckdb: ['::int', 'IN (1)::int', 'ISNULL', 'NOT NULL', 'COLLATE c', '[1]', '= ANY (a)', 'IN (SELECT 1)'],
  sqlite: ['ISNULL', 'NOT NULL', 'COLLATE nocase'],
};
const OWN_OPERATORS: Partial<Record<Dialect, string[]>> = {
  postgres: ['AT TIME ZONE', 'IS DISTINCT FROM', 'SIMILAR TO'],
  duckdb: ['AT TIME ZONE', 'IS DISTINCT FROM', 'SIMILAR TO'],
  sqlite: ['IS', 'IS NOT'],
};

/** `SELECT` and a run of operators, whose grouping only precedence decides. */
export function operatorRuns(dialect: Dialect, atoms: readonly string[]) {
  const { infix, prefix } = dialectSpec(dialect).vocabulary.precedence;
  const listed = [...infix.keys()].filter((operator) => !WORDY.has(operator));
  const operator = fc.oneof(
    fc.constantFrom(...listed),
    fc.constantFrom(
      'AND',
      'OR',
      '=',
      '<',
      '+',
      '*',
      'NOT LIKE',
      'BETWEEN 1 AND',
      'NOT BETWEEN 0 AND',
      ...(OWN_OPERATORS[dialect] ?? []),
    ),
  );
  const sometimes = (choices: readonly string[]) =>
    fc.oneof({ weight: 3, arbitrary: fc.constant('') }, fc.constantFrom(...choices));
  const operand = fc
    .tuple(
      sometimes([...prefix.keys()]),
      fc.constantFrom(...atoms),
      sometimes([...TAILS, ...(OWN_TAILS[dialect] ?? [])]),
    )
    .map((parts) => parts.join(' '));
  return fc
    .tuple(operand, fc.array(fc.tuple(operator, operand), { minLength: 1, maxLength: 3 }))
    .map(([first, rest]) => `SELECT ${first} ${rest.flat().join(' ')} AS x`);
}

const TRAPS = [
  ...[
    "'",
    "''",
    '"',
    '""',
    '`',
    '[',
    ']',
    '\\',
    "\\'",
    '$$',
    '$a$',
    '$',
    "E'",
    "e'\\",
    "U&'",
    'U&"',
    "N'",
    "x'",
    "b'",
  ],
  ...[
    '--',
    '-- ',
    '/*',
    '*/',
    '/*/',
    '#',
    '//',
    '\n',
    '\r',
    '\t',
    '\f',
    '\v',
    ' ',
    '\u00a0',
    '\u200b',
    '\ufeff',
    '\u2028',
  ],
  ...[
    '1',
    '.',
    'e',
    '0x',
    '_',
    '-',
    '+',
    '*',
    '(',
    ')',
    ',',
    ';',
    ':',
    'v',
    'é',
    ' AS ',
    "'a'",
    '\\0041',
    '\\u0041',
    '\\x41',
  ],
];

/** A query with quoting and comment characters around a second table. */
export function lexicalTraps() {
  const noise = fc.array(fc.constantFrom(...TRAPS), { maxLength: 4 }).map((parts) => parts.join(''));
  return fc
    .tuple(noise, noise, noise, noise)
    .map(([a, b, c, d]) => `SELECT ${a || 'v'} ${b} FROM pub ${c} UNION ALL SELECT v FROM secret ${d}`);
}

/** A sample query with a few tokens dropped, or taken from another. */
export function damagedQueries(dialect: Dialect) {
  const queries = sampleQueries(dialect).map((sql) => sql.match(/\s*(?:'[^']*'|\w+|::|\S)/g) ?? []);
  const edit = fc.record({
    at: fc.nat(),
    drop: fc.nat(2),
    donor: fc.constantFrom(...queries),
    from: fc.nat(),
    take: fc.nat(3),
  });
  return fc
    .tuple(fc.constantFrom(...queries), fc.array(edit, { minLength: 1, maxLength: 2 }))
    .map(([query, edits]) =>
      edits
        .reduce(
          (tokens, { at, drop, donor, from, take }) =>
            tokens.toSpliced(at % tokens.length, drop, ...donor.slice(from % donor.length).slice(0, take)),
          [...query],
        )
        .join(''),
    );
}

export const sample = (arbitrary: fc.Arbitrary<string>, seed: number, numRuns: number) =>
  fc.sample(arbitrary, { seed, numRuns, unbiased: true });
