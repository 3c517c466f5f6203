// What one caller gets of each table and write, and which lines of the contract say so. It is for the operator.
import type { Contract, DeclaredWrite, PrincipalScope } from '../contract/contract.js';
import { type DeclaredStep, inStep, stepsOf } from '../contract/declared-write.js';
import { type Place, placeOf } from '../contract/places.js';
import { fullName, type TableName } from '../sql/catalog.js';
import type { Access } from './access.js';
import { type Caller, inScope } from './caller.js';
import { isEnforced } from './decide/terms.js';
import type { Policy } from './policy.js';
import type { TablePolicy } from './table-policy.js';

export interface Reason {
  readonly line: number | null;
  readonly says: string;
}

export interface TableAccess {
  readonly table: string;
  readonly rows: 'all' | 'some' | 'none';
  readonly masked: readonly string[];
  readonly blocked: readonly string[];
  readonly reasons: readonly Reason[];
}

export interface WriteAccess extends Pick<TableAccess, 'table' | 'rows' | 'reasons'> {
  readonly write: string;
}

export interface AccessReport {
  readonly tables: readonly TableAccess[];
  readonly writes: readonly WriteAccess[];
}

const reason = (place: Place | null, says: string): Reason => ({ line: place?.line ?? null, says });

/** A partition is left out where it stands as its table does. */
export function explainAccess(contract: Contract, policy: Policy, caller: Caller): AccessReport {
  const access = policy.accessFor(caller);
  const known = new Map(
    [...policy.tables.granted(() => true)].map((table) => [table, ofTable(contract, access, table)]),
  );
  const isLikeParent = (table: TableName, own: TableAccess): boolean =>
    (policy.tables.stored(table)?.parents ?? []).some((name) => {
      const parent = known.get(policy.tables.find(name) ?? name);
      return parent && JSON.stringify({ ...parent, table: own.table }) === JSON.stringify(own);
    });
  return {
    tables: [...known].flatMap(([table, own]) => (isLikeParent(table, own) ? [] : [own])),
    writes: contract.writes.flatMap((write, index) =>
      stepsOf(write).map((step) => ofStep(policy, access, write, step, placeOf(contract, ['writes', index]))),
    ),
  };
}

function ofTable(contract: Contract, access: Access, table: TableName): TableAccess {
  const { allowed_tables: groups, rules } = contract.semantic;
  const inSchema = groups.filter(({ schema }) => schema.toLowerCase() === table.schema.toLowerCase());
  const naming = inSchema.filter(({ tables }) =>
    tables.some((name) => name.toLowerCase() === table.name.toLowerCase()),
  );
  const deciding = naming.length > 0 ? naming : inSchema.filter(({ tables }) => tables.includes('*'));
  const placeOfGroup = (group: (typeof groups)[number]): Place =>
    placeOf(contract, ['semantic', 'allowed_tables', groups.indexOf(group)]);
  if (!access.isListed(table)) {
    const others = deciding.filter((group) => !inScope(group, access.caller));
    const reasons = others.map((group) => reason(placeOfGroup(group), `only for ${whom(group)}`));
    const related = [reason(null, 'a table that shares its rows is kept for others')];
    return {
      table: fullName(table),
      rows: 'none',
      masked: [],
      blocked: [],
      reasons: others.length > 0 ? reasons : related,
    };
  }

  const policy = access.policyOf(table);
  const { rows, reasons } = rowsOf(policy);
  if (rows === 'none') return { table: fullName(table), rows, masked: [], blocked: [], reasons };
  const blocked = access.blockedColumns(table);
  const masks = [...policy.masks.values()].filter(({ column }) => !blocked.includes(column));
  const allowing = deciding.filter((group) => inScope(group, access.caller));
  const blocks = policy.blocks.filter(isEnforced).flatMap(({ rule, columns }) => {
    const names = blocked.filter((name) => columns.has(name.toLowerCase())).join(', ');
    const place = rule && placeOf(contract, ['semantic', 'rules', rules.indexOf(rule)]);
    return names
      ? [reason(place, `blocked${rule ? '' : ', as computed from what is hidden'}: ${names}`)]
      : [];
  });
  return {
    table: fullName(table),
    rows,
    masked: masks.map(({ column }) => column),
    blocked,
    reasons: [
      ...(reasons.length > 0 ? reasons : allowing.map((group) => reason(placeOfGroup(group), 'allowed'))),
      ...masks.map(({ column, entry, place }) =>
        reason(place, `${column} is masked: ${typeof entry.mask === 'string' ? entry.mask : entry.mask.sql}`),
      ),
      ...blocks,
    ],
  };
}

function ofStep(
  policy: Policy,
  access: Access,
  write: DeclaredWrite,
  step: DeclaredStep,
  place: Place,
): WriteAccess {
  const named = { write: step.name === null ? write.name : inStep(write.name, step.name), table: step.table };
  if (!inScope(write, access.caller))
    return { ...named, rows: 'none', reasons: [reason(place, `only for ${whom(write)}`)] };
  if (step.operation === 'call')
    return {
      ...named,
      rows: 'all',
      reasons: [reason(place, 'may call it; no row rule reaches what it does')],
    };
  const [table] = policy.tables.named(step.table);
  if (!table) return { ...named, rows: 'none', reasons: [reason(place, 'the database has no such table')] };
  const { rows, reasons } = rowsOf(access.policyOf(table));
  const terms = `may ${step.operation}${step.max_rows > 1 ? ` up to ${step.max_rows} rows` : ''}${step.may_leave ? ', and move a row out of its own' : ''}`;
  return { ...named, rows, reasons: rows === 'none' ? reasons : [reason(place, terms), ...reasons] };
}

function rowsOf({ closure, filtered, grounds }: TablePolicy): Pick<TableAccess, 'rows' | 'reasons'> {
  if (closure) return { rows: 'none', reasons: [reason(closure.place, closure.cause)] };
  return { rows: filtered ? 'some' : 'all', reasons: grounds.map(({ place, says }) => reason(place, says)) };
}

function whom({
  allowed_principals: allowed,
  allowed_roles: roles,
  blocked_principals: blocked,
}: PrincipalScope): string {
  const admitted = [...(allowed ?? []), ...(roles ?? []).map((role) => `the role ${role}`)];
  const base = allowed || roles ? admitted.join(', ') || 'nobody' : 'identified callers';
  return blocked?.length ? `${base}, but not ${blocked.join(', ')}` : base;
}
