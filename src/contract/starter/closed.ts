// What a starting contract keeps from the agent.
import { type CatalogTable, fullName, type TableName } from '../../sql/catalog.js';
import { holdsCredentials } from './credential-tables.js';
import type { OutlineTable } from './outline.js';
import { sensitiveColumns } from './sensitive-columns.js';

/** What a view reads, or null if its definition cannot be followed. */
export type ReadsOf = (view: CatalogTable) => {
  readonly tables: readonly TableName[];
  readonly columns: readonly { readonly table: TableName; readonly column: string }[];
} | null;

export interface Closed {
  readonly allowed: readonly OutlineTable[];
  /** Each with the reason. */
  readonly leftOut: ReadonlyMap<OutlineTable, string>;
  /** Of the allowed tables that have any. */
  readonly blocked: ReadonlyMap<OutlineTable, readonly string[]>;
}

/** `everyTable` has those that the contract will not list too, since a view can read them. */
export function closedOf(
  tables: readonly OutlineTable[],
  everyTable: readonly OutlineTable[],
  readsOf: ReadsOf,
): Closed {
  const known = new Map([...everyTable, ...tables].map((table) => [fullName(table), table]));
  const hidden = new Map([...known].map(([name, table]) => [name, new Set(sensitiveColumns(table))]));
  const isHidden = (table: TableName, column: string): boolean =>
    hidden.get(fullName(table))?.has(column) === true;
  // A foreign key's column holds the same values as the one that it refers to.
  for (const table of known.values())
    for (const { columns, references, referencedColumns } of table.foreignKeys)
      for (const [index, column] of columns.entries())
        if (isHidden(references, referencedColumns[index] ?? '')) hidden.get(fullName(table))?.add(column);
  const closesAny = [...known.values()].some(
    (table) => holdsCredentials(table) || hidden.get(fullName(table))?.size,
  );

  const reasons = new Map<OutlineTable, string | null>();
  function reasonFor(table: OutlineTable): string | null {
    if (reasons.has(table)) return reasons.get(table) ?? null;
    reasons.set(table, null);
    const reason = holdsCredentials(table) ? 'credentials or sessions' : reasonForView(table.live);
    reasons.set(table, reason);
    return reason;
  }
  function reasonForView(live: CatalogTable | undefined): string | null {
    if (live?.kind !== 'view' || !closesAny) return null;
    const reads = readsOf(live);
    if (!reads) return 'a view whose definition cannot be followed';
    const under = reads.tables.flatMap((table) => known.get(fullName(table)) ?? []);
    const showsClosed =
      under.some(reasonFor) || reads.columns.some(({ table, column }) => isHidden(table, column));
    return showsClosed ? 'a view of what is closed' : null;
  }

  const allowed = tables.filter((table) => !reasonFor(table));
  const blockedIn = (table: OutlineTable): string[] =>
    table.columns.map(({ name }) => name).filter((name) => isHidden(table, name));
  return {
    allowed,
    leftOut: new Map(tables.flatMap((table) => (reasonFor(table) ? [[table, reasonFor(table) ?? '']] : []))),
    blocked: new Map(
      allowed.map((table) => [table, blockedIn(table)] as const).filter(([, names]) => names.length > 0),
    ),
  };
}
