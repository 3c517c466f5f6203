import type { Contract } from '../../contract/contract.js';
import { type ContractTables, contractTables } from '../../contract/contract-tables.js';
import type { Access } from '../../policy/access.js';
import type { Caller } from '../../policy/caller.js';
import type { Reader } from '../../reads/reader.js';
import { type Catalog, fullName, type TableName } from '../../sql/catalog.js';
import type { TableSummary } from '../api-types.js';
import { type Answer, type Audiences, byAudience } from './audiences.js';
import { listed, present } from './wording.js';

/** The policy that the gateway enforces, on the database as it is now. */
export interface LivePolicy {
  readonly catalog: Catalog;
  readonly tables: ContractTables;
  accessFor(caller: Caller): Access;
}

export async function livePolicyOf(contract: Contract, reader: Reader): Promise<LivePolicy> {
  const catalog = await reader.catalog();
  return {
    catalog,
    tables: contractTables(contract, catalog),
    accessFor: (caller) => reader.cachedAccess(caller),
  };
}

const WHOLE = 'May read all of it.';

function reachOf(access: Access, table: TableName): Answer {
  const { closure, filtered, rows, masks } = access.policyOf(table);
  if (!access.isListed(table) || (closure && closure.code !== 'table-closed'))
    return { says: 'May not read it.', rank: 0 };
  if (closure) {
    const why = closure.uncovered ? 'does not say what of it may be seen' : 'cannot be applied to it';
    return { says: `May not read it: the contract ${why}.`, rank: 0 };
  }
  const blocked = access.blockedColumns(table);
  const masked = [...masks.values()].map(({ column }) => column).filter((name) => !blocked.includes(name));
  const by = rows && rows.columns.length > 0 ? `, chosen by ${listed(rows.columns, 'and')}` : '';
  const limits = present(
    blocked.length > 0 && `Cannot read ${listed(blocked, 'or')}.`,
    masked.length > 0 && `Sees ${listed(masked, 'and')} masked.`,
  );
  if (filtered) return { says: [`May read only some rows${by}.`, ...limits].join(' '), rank: 1 };
  return { says: limits.length > 0 ? ['May read every row.', ...limits].join(' ') : WHOLE, rank: 2 };
}

/** Each table that `allowed_tables` opens to anyone, or would. A partition is left out where it stands as its table does. */
export function tableSummaries(
  { semantic }: Contract,
  policy: LivePolicy | null,
  audiences: Audiences,
): TableSummary[] {
  const groups = semantic.allowed_tables;
  if (!policy)
    return groups.flatMap(({ schema, tables, description }) =>
      tables.map((table) => ({ name: `${schema}.${table}`, description, restricted: true, access: [] })),
    );
  const descriptions = new Map<TableName, string | null>();
  for (const group of groups)
    for (const table of policy.tables.granted((each) => each === group))
      descriptions.set(table, descriptions.get(table) ?? group.description);
  const accesses = new Map(
    audiences.flatMap(({ callers }) => callers).map((caller) => [caller, policy.accessFor(caller)]),
  );
  const termsOf = (table: TableName): TableSummary['access'] =>
    byAudience(audiences, (caller) => reachOf(accesses.get(caller) as Access, table));
  return [...descriptions].flatMap(([table, description]) => {
    const access = termsOf(table);
    const parents = policy.tables.stored(table)?.parents ?? [];
    if (parents.some((parent) => JSON.stringify(termsOf(parent)) === JSON.stringify(access))) return [];
    return {
      name: fullName(table),
      description,
      restricted: access.some(({ says }) => says !== WHOLE),
      access,
    };
  });
}
