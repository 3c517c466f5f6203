// Holds a query's joins against the declared relationships and the tables' keys. It only ever warns.
import type { ContractTables } from '../../contract/contract-tables.js';
import type { JoinEnd, Relationship } from '../../semantic/model.js';
import { fullName, type TableName, tableOfPath } from '../../sql/catalog.js';
import type { Dialect } from '../../sql/dialect.js';
import type { Inspection } from '../check.js';
import { narrowedColumns } from '../checks/required-filter.js';
import { countsRepeats, warnOfFanOut } from './fan-out.js';
import { filterColumns, warnOfJoinFilter } from './join-filter.js';
import { joinsOf, type QueryJoin, type Reading } from './joins.js';
import { type Repeat, repeatsOf } from './repeats.js';

interface Declared {
  readonly relationship: Relationship;
  readonly from: TableName;
  readonly to: TableName;
}

export function relationshipCheck(
  relationships: readonly Relationship[],
  tables: ContractTables,
  dialect: Dialect,
): (inspection: Inspection) => void {
  const byTable = indexByTable(relationships, tables);
  const columnsOfFilter = filterColumns(dialect);

  function readingsOf({ access }: Inspection, { left, right, start }: QueryJoin): Reading[] {
    const visible = (table: TableName, { columns }: JoinEnd): boolean =>
      !columns.some((name) => access.isBlocked(table, name));
    return [[left, right] as const, [right, left] as const].flatMap(([from, to]) =>
      ((from.scan.table && byTable.get(from.scan.table)) ?? [])
        .filter((each) => each.to === to.scan.table)
        .filter(
          (each) => visible(each.from, each.relationship.from) && visible(each.to, each.relationship.to),
        )
        .map(({ relationship }) => ({ relationship, from, to, start })),
    );
  }

  return (inspection) => {
    const { bound } = inspection;
    if (bound.scans.length < 2) return;
    const addsUp = bound.blocks.some(({ aggregates }) => aggregates.some(countsRepeats));
    if (byTable.size === 0 && !addsUp) return;
    const isNarrowed = narrowedColumns(bound);
    const repeats: Repeat[] = [];
    for (const block of bound.blocks) {
      const { joins, equal } = joinsOf(bound, block);
      for (const join of joins) {
        const readings = readingsOf(inspection, join);
        const matched = readings.filter(({ relationship: { from, to }, ...sides }) =>
          from.columns.every((name, position) =>
            equal(
              sides.from.scan,
              name.toLowerCase(),
              sides.to.scan,
              to.columns[position]?.toLowerCase() ?? '',
            ),
          ),
        );
        if (readings.length > 0 && matched.length === 0) warnOfJoinKey(inspection, join, readings);
        for (const reading of matched)
          warnOfJoinFilter(inspection, reading, columnsOfFilter(reading.relationship), isNarrowed);
        if (addsUp) repeats.push(...repeatsOf(join, matched[0], tables));
      }
    }
    warnOfFanOut(inspection, repeats, tables);
  };
}

function indexByTable(
  relationships: readonly Relationship[],
  tables: ContractTables,
): Map<TableName, Declared[]> {
  const byTable = new Map<TableName, Declared[]>();
  if (relationships.length === 0) return byTable;
  const byBareName = new Map<string, TableName | null>();
  for (const table of tables.all)
    byBareName.set(table.name.toLowerCase(), byBareName.has(table.name.toLowerCase()) ? null : table);
  // An importer may know a table under another schema, or none, so a name that only one table has is enough.
  const find = ({ table }: JoinEnd): TableName | null => {
    const parts = table.split('.');
    const [whole, short] = [tableOfPath(parts, true), tableOfPath(parts, false)];
    return tables.find(whole) ?? tables.find(short) ?? byBareName.get(short.name.toLowerCase()) ?? null;
  };
  for (const relationship of relationships) {
    const [from, to] = [find(relationship.from), find(relationship.to)];
    if (!from || !to) continue;
    if (!byTable.has(from)) byTable.set(from, []);
    byTable.get(from)?.push({ relationship, from, to });
  }
  return byTable;
}

function warnOfJoinKey(
  { report, access }: Inspection,
  { left, right, pairs, start }: QueryJoin,
  readings: readonly Reading[],
): void {
  const [a, b] = [left.scan.table, right.scan.table];
  if (!a || !b) return;
  // Rows of one table are often compared by a shared value, which is no use of a relationship.
  if (a === b && pairs.every(([x, y]) => x === y)) return;
  const sharesTenant = pairs.every(
    ([x, y]) => x === y && access.rowFilters(a).some(({ column }) => column.toLowerCase() === x),
  );
  if (sharesTenant && left.source.block.sources.length > 2) return;
  const used = pairs.map(([x, y]) => `${a.name}.${x} = ${b.name}.${y}`).join(' AND ');
  const declared = new Set(
    readings.map(({ relationship: { from, to } }) =>
      from.columns
        .map((name, position) => `${from.table}.${name} = ${to.table}.${to.columns[position]}`)
        .join(' AND '),
    ),
  );
  const message = `The join of ${fullName(a)} and ${fullName(b)} uses ${used}, but the declared key is ${[...declared].join(', or ')}.`;
  report.warn('join-key', message, start);
}
