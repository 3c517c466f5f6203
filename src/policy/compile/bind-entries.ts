// Binds `access.rows` and `access.shared` to tables.
import type { Path } from '../../common/yaml/index.js';
import { type RowEntry, splitColumn } from '../../contract/access-section.js';
import { type Place, placeOf } from '../../contract/places.js';
import { type CatalogColumn, fullName, type TableName } from '../../sql/catalog.js';
import { comparesLoosely } from '../exact-text.js';
import { typesCompareSafely } from '../failure/comparable.js';
import { columnNamed } from '../names.js';
import type { Route } from '../table-policy.js';
import { type Compiler, Unbound } from './compiler.js';
import { bindFragment, type Fragment } from './fragment.js';

export interface BoundRoute extends Route {
  readonly canFail: boolean;
  /** The database sees to it that every row refers to one. */
  readonly reachesEveryRow: boolean;
}

/** One entry, on one table. */
export interface BoundEntry {
  readonly entry: RowEntry;
  readonly place: Place;
  readonly where: Fragment | null;
  readonly route: BoundRoute | null;
  /** It does not bind, and grants nothing. */
  broken: boolean;
}

export interface BoundRows {
  readonly entries: ReadonlyMap<TableName, readonly BoundEntry[]>;
  readonly shared: ReadonlyMap<TableName, Place>;
  /** The tables that an entry or `shared` names outright, and not by a wildcard. */
  readonly named: ReadonlySet<TableName>;
}

const isWildcard = (written: string): boolean => written.endsWith('.*');

export function bindRows(compiler: Compiler): BoundRows {
  const { contract, tables } = compiler;
  const { rows = [], shared: sharedNames = [] } = contract.access ?? {};
  const named = new Set<TableName>();
  const shared = new Map<TableName, Place>();
  for (const [index, written] of sharedNames.entries()) {
    const path = ['access', 'shared', index];
    for (const table of tables.withDescendants(meant(compiler, null, path, written))) {
      if (!isWildcard(written)) named.add(table);
      // A view can show anything, so sharing one takes its name.
      else if (tables.stored(table)?.kind === 'view') continue;
      shared.set(table, placeOf(contract, path));
    }
  }

  const sharedByName = new Set(named);
  const entries = new Map<TableName, BoundEntry[]>();
  for (const [index, entry] of rows.entries()) {
    const path = ['access', 'rows', index];
    const covered = new Set<TableName>();
    const targets = tablesOf(compiler, entry, path).filter(
      (table) => !isWildcard(entry.table) || !sharedByName.has(table),
    );
    for (const written of targets)
      for (const table of isWildcard(entry.table) && covered.has(written)
        ? []
        : tables.withDescendants([written])) {
        if (covered.has(table)) continue;
        covered.add(table);
        if (!isWildcard(entry.table)) named.add(table);
        entries.set(table, [...(entries.get(table) ?? []), bindEntry(compiler, entry, path, written, table)]);
      }
  }
  for (const table of entries.keys()) shared.delete(table);
  breakCycles(compiler, entries);
  reportDeadEnds(compiler, entries, shared);
  return { entries, shared, named };
}

/** A grant goes to the one table that is meant, never to another that differs from it only in case. */
function meant(
  compiler: Compiler,
  entry: RowEntry | null,
  path: Path,
  written: string,
): readonly TableName[] {
  const named = compiler.tablesNamed(entry, path, written);
  const exact = named.filter((table) =>
    isWildcard(written) ? `${table.schema}.*` === written : fullName(table) === written,
  );
  return exact.length > 0 ? exact : named;
}

function tablesOf(compiler: Compiler, entry: RowEntry, path: Path): readonly TableName[] {
  const named = meant(compiler, entry, [...path, 'table'], entry.table);
  if (!isWildcard(entry.table)) return named;
  const [target] = Object.values(entry.through ?? {});
  // The table that a wildcard's chain leads to has the column too, and does not refer to itself.
  const end = compiler.tables.familyOf(target ? compiler.tables.named(splitColumn(target).table) : []);
  const others = named.filter((table) => !end.has(table));
  return entry.column ? compiler.holdersOf(entry, [...path, 'column'], entry.column, others) : others;
}

function bindEntry(
  compiler: Compiler,
  entry: RowEntry,
  path: Path,
  written: TableName,
  table: TableName,
): BoundEntry {
  const { where: sql, through: pairs } = entry;
  const where =
    sql &&
    compiler.attempt(entry, [...path, 'where'], table, () => bindFragment(compiler, written, table, sql));
  const route =
    pairs && compiler.attempt(entry, [...path, 'through'], table, () => bindRoute(compiler, written, pairs));
  const broken = where === null || route === null;
  return {
    entry,
    place: placeOf(compiler.contract, path),
    where: where || null,
    route: route ?? null,
    broken,
  };
}

function bindRoute(
  compiler: Compiler,
  table: TableName,
  through: Readonly<Record<string, string>>,
): BoundRoute {
  const { schema, tables } = compiler;
  const written = Object.entries(through).map(([column, target]) => ({
    own: column,
    ...splitColumn(target),
  }));
  const targetName = written[0]?.table ?? '';
  const alike = tables.named(targetName);
  const target = alike.find((each) => fullName(each) === targetName) ?? alike[0];
  if (!target || isWildcard(targetName)) throw compiler.missingTable(targetName);
  const [from, to] = [tables.stored(table), tables.stored(target)];
  if (!from || !to) {
    const spelt = schema.spec.names.unquotedSpelling;
    const pairs = written.map(({ own, column }) => ({
      column: spelt(own),
      target: spelt(column),
      loose: false,
    }));
    return { table: target, pairs, canFail: false, reachesEveryRow: false };
  }

  const columnOf = (owner: typeof from, name: string): CatalogColumn => {
    const column = columnNamed(owner.columns, name);
    if (!column) throw compiler.missingColumn(name, [owner]);
    return column;
  };
  const pairs = written.map(({ own, column }) => [columnOf(from, own), columnOf(to, column)] as const);
  const sameSet = (a: readonly string[], b: readonly string[]): boolean =>
    a.length === b.length && a.every((name) => b.includes(name));
  const targets = pairs.map(([, { name }]) => name);
  const isKey = [to.primaryKey, ...to.uniqueKeys].some((key) => sameSet(key, targets));
  const inView = from.kind === 'view' || to.kind === 'view';
  for (const [own, other] of pairs) refuseMismatch(own, other, target);
  return {
    table: target,
    pairs: pairs.map(([own, other]) => ({
      column: own.name,
      target: other.name,
      loose:
        own.type.family === 'text' &&
        !(isKey && own.type.collation === other.type.collation) &&
        [own, other].some(({ type }) => comparesLoosely(schema, type, inView)),
    })),
    canFail:
      inView ||
      pairs.some(
        ([a, b]) => a.expression || b.expression || !typesCompareSafely(a.type, b.type, schema.spec.policy),
      ),
    reachesEveryRow:
      pairs.every(([{ nullable }]) => !nullable) &&
      from.foreignKeys.some(
        (key) =>
          tables.find(key.references) === target &&
          pairs.every(([a, b]) => key.referencedColumns[key.columns.indexOf(a.name)] === b.name),
      ),
  };
}

/** An engine that converts one of them could match `'0101'` with 101. */
function refuseMismatch(own: CatalogColumn, other: CatalogColumn, target: TableName): void {
  const [a, b] = [own, other].map(({ type }) => (type.family === 'decimal' ? 'integer' : type.family));
  if (a === b || a === 'other' || b === 'other') return;
  throw new Unbound(
    `${own.name} is ${own.type.name}, but ${fullName(target)}.${other.name} is ${other.type.name}.`,
    'Pair columns of one type, or use "where:" with a cast.',
  );
}

/** The loader finds cycles among the names as written. Wildcards and partitions can close others. */
function breakCycles(compiler: Compiler, entries: ReadonlyMap<TableName, readonly BoundEntry[]>): void {
  const open = new Set<TableName>();
  const done = new Set<TableName>();
  const visit = (table: TableName): void => {
    if (done.has(table)) return;
    open.add(table);
    for (const bound of entries.get(table) ?? []) {
      if (!bound.route) continue;
      if (!open.has(bound.route.table)) visit(bound.route.table);
      else {
        bound.broken = true;
        const message = `The chain is a cycle: from ${fullName(table)} it comes back to ${fullName(bound.route.table)}.`;
        compiler.report(
          bound.entry,
          bound.place.path,
          new Unbound(message, 'End it at a table with "where:".'),
          [table],
        );
      }
    }
    open.delete(table);
    done.add(table);
  };
  for (const table of entries.keys()) visit(table);
}

/** A chain that ends at a closed table grants nothing to anyone. */
function reportDeadEnds(
  compiler: Compiler,
  entries: BoundRows['entries'],
  shared: BoundRows['shared'],
): void {
  const { contract, tables } = compiler;
  const pins = contract.semantic.rules.filter(
    ({ enforcement, query_check }) => enforcement === 'block' && query_check?.required_filter_values,
  );
  for (const [table, bound] of entries)
    for (const { entry, place, route } of bound) {
      if (!route || entries.has(route.table) || shared.has(route.table)) continue;
      if (pins.some((rule) => tables.governs(rule, route.table))) continue;
      const fault = new Unbound(
        `It leads to ${fullName(route.table)}, of which the contract grants no rows.`,
        'Give that table an entry, or list it under shared.',
      );
      compiler.report(entry, [...place.path, 'through'], fault, [table]);
    }
}
