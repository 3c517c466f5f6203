// The `through` and `shared` lines that would open what is closed, from the foreign keys.

import { dump } from 'js-yaml';
import { stepsOf } from '../contract/declared-write.js';
import { type ForeignKey, fullName, type TableName } from '../sql/catalog.js';
import type { Compiled } from './compile/compile.js';
import { Standings } from './decide/standings.js';
import { UNDER_EVERY_LINE } from './decide/standpoint.js';
import { hidesRows } from './decide/terms.js';

const flow = (value: unknown): string => dump([value], { flowLevel: 1, lineWidth: -1 }).trimEnd();

/** YAML for the contract's `access`, or nothing if no table is closed for want of a line. */
export function suggestedLines(compiled: Compiled): string[] {
  const { contract, tables, entries, shared } = compiled;
  const standings = new Standings(compiled, UNDER_EVERY_LINE);
  const written = contract.writes.flatMap(stepsOf).flatMap(({ table }) => tables.named(table));
  const wanted = [...new Set([...standings.listed, ...written])];
  const isClosed = (table: TableName): boolean => standings.of(table).closure?.uncovered === true;
  if (!wanted.some(isClosed)) return [];

  const isRuled = (table: TableName): boolean =>
    entries.has(table) || standings.of(table).filters.some(hidesRows);
  const routes = routesToRuled(compiled, new Set(tables.all.filter(isRuled)));
  const chained = new Set(wanted.filter((table) => isClosed(table) && routes.has(table)));
  for (const table of chained) {
    const [key] = routes.get(table) ?? [];
    const next = key && tables.find(key.references);
    if (next && routes.has(next)) chained.add(next);
  }
  const isTop = (table: TableName): boolean => !tables.stored(table)?.parents.length;
  const isView = (table: TableName): boolean => tables.stored(table)?.kind === 'view';
  // The first entry under `rows` closes every table that nothing covers.
  const left = wanted.filter(
    (table) =>
      !chained.has(table) &&
      (isClosed(table) || (chained.size > 0 && !isRuled(table) && !shared.has(table) && !isView(table))),
  );
  const rows = [...chained]
    .filter(isTop)
    .flatMap((table) =>
      (routes.get(table) ?? []).map(
        (key, index) => `    ${index === 0 ? '' : '# or '}${entryLine(table, key)}`,
      ),
    );
  const isReferredTo = (table: TableName): boolean =>
    compiled.referrersOf(table).some((referrer) => isRuled(referrer) || routes.has(referrer));
  const open = left.filter(isTop).map((table) => {
    if (isView(table)) return `    # ${flow(fullName(table))}   # ${standings.of(table).closure?.cause}`;
    return `    ${flow(fullName(table))}${isReferredTo(table) ? '   # Hidden rows refer to it: share it only if it holds nothing private.' : ''}`;
  });
  return [
    'access:',
    ...(rows.length > 0 ? ['  rows:', ...rows] : []),
    ...(open.length > 0 ? ['  shared:', ...open] : []),
  ];
}

function entryLine(table: TableName, { columns, references, referencedColumns }: ForeignKey): string {
  const pairs = columns.map((column, index) => [
    column,
    `${fullName(references)}.${referencedColumns[index]}`,
  ]);
  return flow({ table: fullName(table), through: Object.fromEntries(pairs) });
}

/** For each table whose keys lead to a ruled one, those on a shortest way there. Keys that are never null come first. */
function routesToRuled(
  { tables, referrersOf, shared }: Compiled,
  ruled: ReadonlySet<TableName>,
): Map<TableName, ForeignKey[]> {
  const routes = new Map<TableName, ForeignKey[]>();
  for (let reached = ruled; reached.size > 0; ) {
    const ends = reached;
    const next = new Set(
      [...ends]
        .flatMap(referrersOf)
        .filter((table) => !ruled.has(table) && !routes.has(table) && !shared.has(table)),
    );
    for (const table of next) {
      const { foreignKeys = [], columns = [] } = tables.stored(table) ?? {};
      const isOptional = (key: ForeignKey): number =>
        Number(columns.some(({ name, nullable }) => nullable && key.columns.includes(name)));
      const keys = foreignKeys.filter(({ references }) => ends.has(tables.find(references) ?? references));
      if (keys.length === 0) continue;
      routes.set(
        table,
        keys.toSorted((a, b) => isOptional(a) - isOptional(b)),
      );
    }
    reached = new Set([...next].filter((table) => routes.has(table)));
  }
  return routes;
}
