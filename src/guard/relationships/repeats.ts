// How many rows a join can meet: by the declared relationship, or else by the tables' keys.
import type { ContractTables } from '../../contract/contract-tables.js';
import type { BoundQuery, Scan } from '../../sql/bind/bound-query.js';
import { conjunctsOf, onlySlot } from '../../sql/bind/equated.js';
import { type CatalogTable, isUniqueOn } from '../../sql/catalog.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { type JoinSide, type QueryJoin, type Reading, trace } from './joins.js';

/** Each row of `kept` meets one row of `joined`, or `many`. */
export interface Repeat {
  readonly kept: JoinSide;
  readonly joined: JoinSide;
  readonly many: boolean;
  /** The columns of `joined` that the join fixes. */
  readonly columns: readonly string[];
}

export function repeatsOf(
  { left, right, pairs }: QueryJoin,
  declared: Reading | undefined,
  tables: ContractTables,
): Repeat[] {
  const repeat = (kept: JoinSide, joined: JoinSide, columns: readonly string[]): Repeat => {
    const table = joined.scan.table && tables.stored(joined.scan.table);
    const many = declared
      ? (joined === declared.to ? /_to_many$/ : /^many_to_/).test(declared.relationship.type)
      : Boolean(table && mayRepeat(table, columns));
    return { kept, joined, columns, many: many && !joined.reduced };
  };
  return [
    repeat(
      left,
      right,
      pairs.map(([, column]) => column),
    ),
    repeat(
      right,
      left,
      pairs.map(([column]) => column),
    ),
  ];
}

/** Of a view, or a table with no keys, nothing is known. */
function mayRepeat(table: CatalogTable, columns: readonly string[]): boolean {
  const refers = table.foreignKeys.some((key) =>
    columns.every((column) => key.columns.some((name) => name.toLowerCase() === column)),
  );
  return (refers || table.primaryKey.length + table.uniqueKeys.length > 0) && !isUniqueOn(table, columns);
}

/** Tells whether some columns, with those that the query holds to one value, are a whole key of a scan's table. */
export function keyTest(
  bound: BoundQuery,
  tables: ContractTables,
): (scan: Scan, columns: readonly string[]) => boolean {
  const fixed = new Map<Scan, string[]>();
  const note = (column: Expr, value: Expr): void => {
    const slot = value.kind === 'column' ? undefined : onlySlot(bound, column);
    const traced = slot && trace(slot);
    if (!traced?.stored.name) return;
    const columns = fixed.get(traced.side.scan) ?? [];
    columns.push(traced.stored.name);
    fixed.set(traced.side.scan, columns);
  };
  for (const { conditions } of bound.blocks)
    for (const test of conditions.flatMap(({ expr }) => conjunctsOf(expr))) {
      if (test.kind !== 'binary' || test.operator !== '=') continue;
      note(test.left, test.right);
      note(test.right, test.left);
    }
  return (scan, columns) => {
    const table = scan.table && tables.stored(scan.table);
    return Boolean(table && isUniqueOn(table, [...columns, ...(fixed.get(scan) ?? [])]));
  };
}
