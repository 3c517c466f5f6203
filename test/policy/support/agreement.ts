// When the gateway's answer counts as the twin's. Every allowance is here.
import { isDeepStrictEqual } from 'node:util';
import { isClosed, masksOn } from './evaluate.js';
import type { Policy } from './random-policy.js';
import type { RandomQuery } from './random-queries.js';
import type { Outcome } from './stage.js';
import { KINDS } from './tables.js';
import type { World } from './world.js';

export function agree(world: World, query: RandomQuery, one: Outcome, other: Outcome): boolean {
  // Messages differ, since the gateway withholds them.
  if (one.kind !== 'rows' || other.kind !== 'rows') return one.kind === other.kind;
  const isLoose = world.layout.dialect === 'duckdb' && spellsTableTwoWays(query);
  const names = (all: string[]) => (isLoose ? all.map((name) => name.replaceAll('main.', '')) : all);
  // MariaDB's width for an aggregate of a subquery follows its plan.
  const isWidthFree = world.layout.dialect === 'mysql' && /(MAX|MIN)\(\(SELECT/.test(query.sql);
  const types = (all: string[]) => (isWidthFree ? all.map((type) => type.replace('bigint', 'int')) : all);
  return (
    isDeepStrictEqual(one.rows, other.rows) &&
    isDeepStrictEqual(names(one.names), names(other.names)) &&
    (masksChangeTypes(world, query) || isDeepStrictEqual(types(one.types), types(other.types)))
  );
}

/** DuckDB names an item after its SQL. The gateway puts back one spelling for each table, with its schema or without. */
const spellsTableTwoWays = ({ sql, tables }: RandomQuery) =>
  [...tables].some((table) =>
    [`${table}\\.`, `${table}\\b(?!\\.)`].some(
      (name) => new RegExp(`\\}\\.${name}`).test(sql) && new RegExp(`[ (]${name}`).test(sql),
    ),
  );

/** SQLite gives no type to an expression, and MariaDB widens that of a masked number. */
function masksChangeTypes({ layout: { dialect }, policy }: World, { tables }: RandomQuery) {
  const masks = [...tables].flatMap((table) => masksOn(policy, table));
  if (dialect === 'sqlite') return masks.length > 0;
  return dialect === 'mysql' && masks.some(({ column }) => KINDS[column] === 'number');
}

export const readsClosed = (policy: Policy, { tables }: RandomQuery) =>
  [...tables].some((table) => isClosed(policy, table));

export function mayRefuse(
  { policy }: World,
  query: RandomQuery,
  { codes, message }: Outcome & { kind: 'refusal' },
) {
  return codes.every((code) => {
    switch (code) {
      case 'table-closed':
      case 'no-rows-granted':
        return readsClosed(policy, query);
      case 'blocked-column':
        return policy.blocked.length > 0 && query.tables.has('customers');
      case 'missing-filter':
      case 'filter-value-not-allowed':
        return policy.pinned.some((table) => query.tables.has(table));
      case 'unsupported-syntax':
        // A table whose columns are written with their schema can need a new name, which a whole row cannot take.
        return /\}\.\w+\./.test(query.sql) && message.includes('whole row');
      default:
        return false;
    }
  });
}
