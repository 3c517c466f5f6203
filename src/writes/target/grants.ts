import type { Contract } from '../../contract/contract.js';
import type { Engine } from '../../engines/engine.js';
import { EngineError } from '../../engines/engine-error.js';
import { OWN_CALL, UNCAPPED } from '../../engines/limits.js';
import { withComputedColumns } from '../../policy/computed-columns.js';
import { policyReach, type ReachOf } from '../../policy/reach.js';
import type { Catalog, TableName } from '../../sql/catalog.js';
import { LEDGER_TABLE } from '../../sql/catalog.js';
import type { Dialect } from '../../sql/dialect.js';
import { writesSpec } from '../../sql/dialects/index.js';
import { quoteName, quoteString } from '../../sql/print/quote.js';
import { bindWrite, writesOf } from '../declarations/bind-write.js';
import { type BoundStep, type BoundWrite, sameTable } from '../declarations/bound-write.js';
import { keyReads } from '../foresee/key-reads.js';
import { cascadesFrom, type Sets, toAnyDepth } from './cascade-graph.js';
import { quoteTable } from './given.js';
import { ledgerDdl } from './ledger.js';
import { askRoutines, grantedAs } from './routines.js';
import { SCHEMA_QUERIES } from './schema/index.js';
import type { Ask } from './schema/schema-queries.js';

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
  { table, references }: BoundStep,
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

/** The tables in which the writing role looks for rows that depend on the one that it changes. */
async function dependantsOf(
  ask: Ask,
  catalog: Catalog,
  { table, declaration }: BoundStep,
  sets: Sets,
): Promise<TableName[]> {
  try {
    const first = await cascadesFrom(ask, catalog, table, sets);
    // A declared cascade is followed to its end, for the policy.
    return (declaration.cascade ? await toAnyDepth(ask, catalog, first) : first).map(({ key }) => key.child);
  } catch (error) {
    if (!(error instanceof EngineError && error.fault === 'permission')) throw error;
    // This role cannot list every key. A table that is missed only makes the gateway refuse.
    return catalog.tables.filter(({ foreignKeys }) =>
      foreignKeys.some(
        (key) => sameTable(key.references, table) && (sets ? key.cascadesOnUpdate : key.cascadesOnDelete),
      ),
    );
  }
}

async function needsOf(
  ask: Ask,
  write: BoundStep,
  catalog: Catalog,
  reachOf: ReachOf,
  undo: boolean,
): Promise<Need[]> {
  const { table, fields, keyColumns, declaration } = write;
  const { operation } = declaration;
  const sources = fields.flatMap(({ source }) => source?.table ?? []);
  if (operation === 'call')
    return sources.flatMap((each) => [each, ...reachOf(each).tables]).map((each): Need => [each, 'SELECT']);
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
  const dependants =
    deletes || operation === 'update' ? await dependantsOf(ask, catalog, write, deletes ? null : set) : [];
  const changing = deletes ? null : [...set, ...(operation === 'create' ? heldColumns : [])];
  const judged = [
    table,
    ...sources,
    ...referentsOf(write, changing, reachOf),
    ...(declaration.cascade
      ? catalog.tables.filter((each) => dependants.some((name) => sameTable(name, each)))
      : []),
  ];
  const read = [
    ...judged.flatMap((each) => [each, ...reachOf(each).tables]),
    ...dependants,
    ...(write.onlyIf?.tables ?? []),
    ...(operation === 'update' ? maskTables : []),
  ];
  const keyed = await keyReads(
    ask,
    catalog,
    table,
    operation === 'delete' ? null : set,
    operation === 'create',
  );
  return [
    ...own.flatMap((privilege): Need[] => (privilege ? [[table, privilege]] : [])),
    ...read.map((each): Need => [each, 'SELECT']),
    ...keyed.map((each): Need => [each.table, each.columns ? on('SELECT', each.columns) : 'SELECT']),
  ];
}

/** A serial column draws on a sequence, which PostgreSQL guards apart from its table. */
function sequenceGrant(table: TableName, role: string, dialect: Dialect): string {
  const text = (value: string): string => quoteString(value, dialect);
  const body = `DECLARE s text; BEGIN FOR s IN SELECT d.refobjid::regclass::text FROM pg_attrdef a JOIN pg_depend d ON d.classid = 'pg_attrdef'::regclass AND d.objid = a.oid JOIN pg_sequence q ON q.seqrelid = d.refobjid WHERE a.adrelid = ${text(quoteTable(table, dialect))}::regclass LOOP EXECUTE format('GRANT USAGE ON SEQUENCE %s TO %I', s, ${text(role)}); END LOOP; END`;
  return `DO ${body.includes('$grant$') ? text(body) : `$grant$ ${body} $grant$`}`;
}

/** The ledger's DDL and, on a server, what the writing role needs for these writes and no more. */
export async function setupStatements(
  engine: Engine,
  writes: readonly BoundWrite[],
  catalog: Catalog,
  options: GrantOptions,
): Promise<string[]> {
  const { dialect } = catalog;
  const { roles, guardsSchemasAndSequences } = writesSpec(dialect);
  if (roles === 'none') return [ledgerDdl(dialect)];
  const [, user = options.role, host = '%'] = /^(.+)@([^@]+)$/.exec(options.role) ?? [];
  const role =
    roles === 'user-at-host'
      ? `${quoteString(user, dialect)}@${quoteString(host, dialect)}`
      : quoteName(options.role, dialect);
  const reachOf = policyReach(options.contract, catalog);
  const ask: Ask = async (sql) => (await engine.read(sql, { ...OWN_CALL, ...UNCAPPED })).rows;
  const needs: Need[] = [];
  const declared = writes.map(({ declaration }) => declaration);
  const routines = await askRoutines(ask, dialect, declared);
  // The writes were bound before their procedures were known.
  const bindings = new Map(
    declared.map((write) => [write.name, bindWrite(options.contract, write, catalog, routines)]),
  );
  const steps = writesOf(options.contract, bindings).flatMap((write) => write.steps);
  const called = steps.flatMap(({ routine }) => routine ?? []);
  for (const step of steps) needs.push(...(await needsOf(ask, step, catalog, reachOf, options.undo)));
  const { privilege: listing } = SCHEMA_QUERIES[dialect];
  const mayCascade = needs.some(([, privilege]) => /^(?:UPDATE|DELETE)/.test(privilege));
  const privileges = new Map<string, Set<string>>();
  for (const [table, privilege] of needs) {
    const name = quoteTable(table, dialect);
    privileges.set(name, (privileges.get(name) ?? new Set<string>()).add(privilege));
  }
  for (const each of privileges.values())
    for (const privilege of each.has('SELECT') ? each : [])
      if (privilege.startsWith('SELECT (')) each.delete(privilege);
  const created = steps.filter(({ declaration }) => declaration.operation === 'create');
  const usage = [
    ...[...needs.map(([table]) => table), ...called].map(
      ({ schema }) => `GRANT USAGE ON SCHEMA ${quoteName(schema, dialect)} TO ${role}`,
    ),
    ...created.map(({ table }) => sequenceGrant(table, options.role, dialect)),
  ];
  return [
    ledgerDdl(dialect),
    `GRANT SELECT, INSERT, UPDATE (detail) ON ${LEDGER_TABLE} TO ${role}`,
    ...[...privileges].map(([table, each]) => `GRANT ${[...each].join(', ')} ON ${table} TO ${role}`),
    ...new Set(called.map((routine) => `GRANT EXECUTE ON ${grantedAs(dialect, routine)} TO ${role}`)),
    ...(listing && mayCascade ? [`GRANT ${listing.grant} TO ${role}`] : []),
    ...(guardsSchemasAndSequences ? new Set(usage) : []),
  ];
}
