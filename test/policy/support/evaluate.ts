// What a caller should see, worked out in plain TypeScript. Nothing here comes from the policy compiler.
import { attributesIn } from './conditions.js';
import type { Entry, Policy } from './random-policy.js';
import { SPELLINGS } from './random-rows.js';
import { byTable, COLUMNS, type Row, type Rows, type Table, type Value } from './tables.js';

const covering = ({ entries }: Policy, table: Table) =>
  entries.filter((entry) => entry.table === table || COLUMNS[table].includes(entry.column ?? ''));

/** The entries that grant the caller something, or null where the table needs none. */
export function grantingEntries(policy: Policy, table: Table): Entry[] | null {
  const entries = covering(policy, table);
  const isOpen =
    policy.entries.length === 0 || policy.shared.includes(table) || policy.pinned.includes(table);
  if (entries.length === 0 && isOpen) return null;
  return entries.filter(
    ({ roles, where, through }) =>
      (!roles || roles.some((role) => policy.roles.includes(role))) &&
      (!where || attributesIn(where).every((name) => name in policy.attributes)) &&
      (!through || !isClosed(policy, through.to)),
  );
}

export const isClosed = (policy: Policy, table: Table) => grantingEntries(policy, table)?.length === 0;

/** Keys match as the loosest collation would have it. A world keeps no row for which that matters. */
const sameKey = (one: Value | undefined, other: Value | undefined) =>
  one !== null && (one === other || [one, other].every((each) => SPELLINGS.includes(each as string)));

/** The stored rows that are the caller's, not yet masked. */
export function visibleRows(policy: Policy, stored: Rows): Rows {
  const known: Partial<Rows> = {};
  const grants = ({ where, through }: Entry, row: Row) => {
    if (where && !where.holds(row, policy.attributes, stored)) return false;
    const pairs = Object.entries(through?.pairs ?? {});
    return (
      !through || of(through.to).some((parent) => pairs.every(([from, to]) => sameKey(row[from], parent[to])))
    );
  };
  const of = (table: Table): Row[] => {
    const entries = grantingEntries(policy, table);
    known[table] ??= stored[table].filter(
      (row) =>
        (!policy.pinned.includes(table) || policy.pinnedTenants.includes(row.tenant as string)) &&
        (entries?.some((entry) => grants(entry, row)) ?? true),
    );
    return known[table];
  };
  return byTable((table) => (table === 'grants' ? [] : of(table)));
}

export const masksOn = (policy: Policy, table: Table) =>
  policy.masks.filter(
    (each) => each.table === table && !each.exceptRoles.some((role) => policy.roles.includes(role)),
  );

export function masked(policy: Policy, table: Table, row: Row): Row {
  const shown = { ...row };
  for (const { column, mask } of masksOn(policy, table)) {
    const value = row[column] ?? null;
    shown[column] = value === null ? null : mask.apply(value);
  }
  return shown;
}

export const openColumns = (policy: Policy, table: Table) =>
  COLUMNS[table].filter((column) => table !== 'customers' || !policy.blocked.includes(column));
