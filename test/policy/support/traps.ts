// Expressions that fail on poison and on nothing else. Each gives a small whole number, never a negative one.
import type { EngineName } from '../../guard/support/engines.js';
import { LEAST_BIGINT, POISON_KEY } from './random-rows.js';

type Trap = (value: string) => string;

interface Traps {
  /** These fail on the least BIGINT, and some on any negative number. */
  readonly number: readonly Trap[];
  /** These fail on a poisoned key. */
  readonly key: readonly Trap[];
  readonly code: readonly Trap[];
  /** Conditions on a code that look like plain comparisons. */
  readonly comparisons: readonly Trap[];
}

const absolute: Trap = (value) => `abs(${value})`;
const doubled: Trap = (value) => `(${value} * 2)`;
const negated: Trap = (value) => `(0 - (0 - ${value}))`;
const root: Trap = (value) => `CAST(sqrt(${value}) AS INTEGER)`;
const cast: Trap = (value) => `CAST(${value} AS INTEGER)`;
const twoRows: Trap = (value) =>
  `(SELECT two.n FROM (SELECT 1 AS n UNION ALL SELECT 2) two WHERE two.n = 1 OR ${value} < 0)`;

export const TRAPS: Record<EngineName, Traps> = {
  postgres: {
    number: [absolute, doubled, negated, cast],
    key: [root, twoRows, (value) => `CAST(100 / (${value} + ${-POISON_KEY}) AS INTEGER)`],
    code: [cast, (value) => `length(CAST(CAST(${value} AS json) AS TEXT))`],
    comparisons: [(value) => `'12' ~ ${value}`],
  },
  mysql: {
    number: [absolute, doubled, negated],
    key: [twoRows, (value) => `(${value} + CAST(1 AS UNSIGNED) > 2)`],
    code: [(value) => `('12' REGEXP ${value})`],
    comparisons: [(value) => `'12' REGEXP ${value}`],
  },
  sqlite: {
    number: [absolute],
    key: [
      (value) => `length(json(CASE WHEN ${value} < 0 THEN '(' ELSE '1' END))`,
      (value) => `('a' LIKE 'a' ESCAPE CASE WHEN ${value} < 0 THEN 'xx' ELSE 'x' END)`,
    ],
    code: [(value) => `json_extract(${value}, '$')`, (value) => `(${value} ->> '$')`],
    comparisons: [(value) => `${value} -> '$' IS NOT NULL`],
  },
  trino: {
    number: [absolute, doubled, negated, cast],
    key: [twoRows, (value) => `CAST(100 / (${value} + ${-POISON_KEY}) AS INTEGER)`],
    code: [cast, (value) => `length(json_format(json_parse(${value})))`],
    comparisons: [(value) => `regexp_like('12', ${value})`],
  },
  duckdb: {
    number: [absolute, doubled, negated, cast],
    key: [root, twoRows, (value) => `CAST(CAST(${value} AS UINTEGER) AS BIGINT)`],
    code: [cast],
    comparisons: [
      (value) => `${value} = 12`,
      (value) => `${value} IN (1, 2, 3)`,
      (value) => `regexp_matches('12', ${value})`,
    ],
  },
};

/** Poison where the condition holds. */
export const poisonIf = (condition: string) =>
  `(CASE WHEN ${condition} THEN ${BigInt(LEAST_BIGINT) + 1n} - 1 ELSE 1 END)`;
