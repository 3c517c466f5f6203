import type { Contract } from '../../contract/contract.js';
import { withComputedColumns } from '../../policy/computed-columns.js';
import { policyReach, type ReachOf } from '../../policy/reach.js';
import type { Catalog, CatalogTable, TableName } from '../../sql/catalog.js';
import { LEDGER_TABLE } from '../../sql/catalog.js';
import type { Dialect } from '../../sql/dialect.js';
import { writesSpec } from '../../sql/dialects/index.js';
import { quoteName, quoteString } from '../../sql/print/quote.js';
import type { BoundWrite } from '../declarations/bound-write.js';
import { cascadesFrom } from './cascades.js';
import { ledgerDdl } from './ledger.js';
import { quoteTable } from './statements.js';

export interface GrantOptions {
  /** The writing role. In MySQL, `user` or `user@host`. */
  readonly role: string;
  /** Adds what the inverse of each write needs. */
  readonly undo: boolean;
  /** The writing role checks its policy. */
  readonly contract: Contract;
}

type Need = readonly [table: TableName, privilege: string];

/** The ruled tables whose rows the write's values name, before it or after. */
function referentsOf(
  { table, references }: BoundWrite,
  changing: readonly string[] | null,
  reachOf: ReachOf,
): TableName[] {
  const decided = changing && withComputedColumns(changing, table.columns);
  return references
    .filter(({ columns }) => !decided || columns.some((name) => decided.has(name.toLowerCase())))
    .map(({ referents }) => referents.map((each) => each.table))
    .filter((tables) => tables.length > 1 || tables.some((each) => reachOf(each).isCut))
    .flat();
}

function needsOf(write: BoundWrite, catalog: Catalog, reachOf: ReachOf, undo: boolean): Need[] {
  const { table, fields, keyColumns, declaration } = write;
  const { operation } = declaration;
  const { dialect } = catalog;
  const on = (privilege: string, columns: readonly string[]): string =>
    `${privilege} (${[...new Set(columns)].map((name) => quoteName(name, dialect)).join(', ')})`;
  const set = fields.map(({ column }) => column.stored);
  const { heldColumns, maskTables } = reachOf(table);
  const deletes = operation === 'delete' || (undo && operation === 'create');
  const own = [
    'SELECT',
    operation === 'update' && on('UPDATE', set),
    operation === 'create' && on('INSERT', [...set, ...heldColumns]),
    undo && operation === 'delete' && 'INSERT',
    deletes && 'DELETE',
    deletes &&
      writesSpec(dialect).lockNeedsUpdatePrivilege &&
      keyColumns[0] &&
      on('UPDATE', [keyColumns[0].stored]),
  ];
  const dependants = new Set<CatalogTable>();
  const addDependants = (parent: CatalogTable, sets: readonly string[] | null): void => {
    for (const { child, link } of cascadesFrom(catalog, parent, sets)) {
      const isNew = !dependants.has(child);
      dependants.add(child);
      // A declared cascade is followed to its end, for the policy.
      if (isNew && declaration.cascade) addDependants(child, sets && link.columns);
    }
  };
  if (deletes || operation === 'update') addDependants(table, deletes ? null : set);
  const changing = deletes ? null : [...set, ...(operation === 'create' ? heldColumns : [])];
  const judged = [
    table,
    ...fields.flatMap(({ source }) => source?.table ?? []),
    ...referentsOf(write, changing, reachOf),
    ...(declaration.cascade ? dependants : []),
  ];
  const read = [
    ...judged.flatMap((each) => [each, ...reachOf(each).tables]),
    ...dependants,
    ...(operation === 'update' ? maskTables : []),
  ];
  return [
    ...own.flatMap((privilege): Need[] => (privilege ? [[table, privilege]] : [])),
    ...read.map((each): Need => [each, 'SELECT']),
  ];
}

/** A serial column draws on a sequence, which PostgreSQL guards apart from its table. */
function sequenceGrant(table: TableName, role: string, dialect: Dialect): string {
  const text = (value: string): string => quoteString(value, dialect);
  const body = `DECLARE s text; BEGIN FOR s IN SELECT d.refobjid::regclass::text FROM pg_attrdef a JOIN pg_depend d ON d.classid = 'pg_attrdef'::regclass AND d.objid = a.oid JOIN pg_sequence q ON q.seqrelid = d.refobjid WHERE a.adrelid = ${text(quoteTable(table, dialect))}::regclass LOOP EXECUTE format('GRANT USAGE ON SEQUENCE %s TO %I', s, ${text(role)}); END LOOP; END`;
  return `DO ${body.includes('$grant$') ? text(body) : `$grant$ ${body} $grant$`}`;
}

/** The ledger's DDL and, on a server, what the writing role needs for these writes and no more. */
export function setupStatements(
  writes: readonly BoundWrite[],
  catalog: Catalog,
  options: GrantOptions,
): string[] {
  const { dialect } = catalog;
  const { roles, guardsSchemasAndSequences } = writesSpec(dialect);
  if (roles === 'none') return [ledgerDdl(dialect)];
  const [, user = options.role, host = '%'] = /^(.+)@([^@]+)$/.exec(options.role) ?? [];
  const role =
    roles === 'user-at-host'
      ? `${quoteString(user, dialect)}@${quoteString(host, dialect)}`
      : quoteName(options.role, dialect);
  const reachOf = policyReach(options.contract, catalog);
  const needs = writes.flatMap((write) => needsOf(write, catalog, reachOf, options.undo));
  const privileges = new Map<string, Set<string>>();
  for (const [table, privilege] of needs) {
    const name = quoteTable(table, dialect);
    privileges.set(name, (privileges.get(name) ?? new Set<string>()).add(privilege));
  }
  const created = writes.filter(({ declaration }) => declaration.operation === 'create');
  const usage = [
    ...needs.map(([{ schema }]) => `GRANT USAGE ON SCHEMA ${quoteName(schema, dialect)} TO ${role}`),
    ...created.map(({ table }) => sequenceGrant(table, options.role, dialect)),
  ];
  return [
    ledgerDdl(dialect),
    `GRANT SELECT, INSERT, UPDATE (detail) ON ${LEDGER_TABLE} TO ${role}`,
    ...[...privileges].map(([table, each]) => `GRANT ${[...each].join(', ')} ON ${table} TO ${role}`),
    ...(guardsSchemasAndSequences ? new Set(usage) : []),
  ];
}
