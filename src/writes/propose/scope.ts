// What the proposer's policy says of a write before any row is read.

import { UnfitValue } from '../../codecs/codec.js';
import { splitFrom } from '../../contract/declared-write.js';
import type { Access } from '../../policy/access.js';
import type { Closure, TablePolicy } from '../../policy/table-policy.js';
import { type Catalog, fullName } from '../../sql/catalog.js';
import type { FieldRule } from '../attachment.js';
import { type BoundStep, isObscured, policyFor } from '../declarations/bound-write.js';
import { columnsNamed } from '../target/row-change.js';
import { type Cell, type ColumnSpec, cellStoredIn, specOf } from '../values/column-spec.js';
import { type ListedValues, listedValuesOf } from '../values/listed-values.js';
import { carryOver } from '../values/normalise.js';
import { WriteRefusal } from '../write-refusal.js';

export interface Scope {
  readonly step: BoundStep;
  readonly catalog: Catalog;
  readonly access: Access;
  readonly policy: TablePolicy;
  /** Empty for a write that may leave the proposer's rows. */
  readonly listed: readonly ListedValues[];
  /** The row's other columns that the proposer's rules do not block, and the names of those that they do. */
  readonly rowColumns: readonly ColumnSpec[];
  readonly withheld: readonly string[];
}

/** The same answer for a row that is absent and for one that is someone else's. */
export function notFound({ table }: BoundStep): WriteRefusal {
  return new WriteRefusal('blocked', 'row-not-found', `No row of ${fullName(table)} has this key.`);
}

function closed(step: BoundStep, { code, message }: Closure): WriteRefusal {
  if (code !== 'principal-not-listed') return new WriteRefusal('blocked', code, message);
  return step.declaration.operation === 'create'
    ? new WriteRefusal(
        'blocked',
        'outside-row-rules',
        `The contract gives you no rows in ${fullName(step.table)}.`,
      )
    : notFound(step);
}

export function scopeOf(step: BoundStep, access: Access, catalog: Catalog): Scope {
  const { table, key, keyColumns, declaration } = step;
  const { dialect } = catalog;
  const obscured = key.find(({ stored }) => isObscured(access, table, stored));
  if (obscured) {
    const message = `This write finds its row by ${obscured.name}, which you may not read.`;
    throw new WriteRefusal('blocked', 'key-blocked', message);
  }
  const policy = policyFor(access, step);
  if (policy.closure) throw closed(step, policy.closure);
  const others = (
    declaration.operation === 'create' || declaration.operation === 'delete' ? table.columns : []
  )
    .filter(({ name }) => !keyColumns.some(({ stored }) => stored === name))
    .map((column) => specOf(column, dialect));
  const isBlocked = ({ stored }: ColumnSpec): boolean => access.isBlocked(table, stored);
  return {
    step,
    catalog,
    access,
    policy,
    listed: declaration.may_leave ? [] : listedValuesOf(policy, table, dialect),
    rowColumns: others.filter((column) => !isBlocked(column)),
    withheld: others.filter((column) => isBlocked(column) && !column.computed).map(({ name }) => name),
  };
}

/** The fields that the contract fills. A `from` whose step was left out fills nothing. */
export function cellsFilled({ fields }: BoundStep, earlier: readonly (string | null)[]): Cell[] {
  return fields.flatMap(({ column, rule: { fixed, now, from } }): Cell[] => {
    if (fixed !== undefined) return [{ column, value: fixed }];
    if (now) return [{ column, value: { now } }];
    return from !== undefined && earlier.includes(splitFrom(from)[0]) ? [{ column, value: { from } }] : [];
  });
}

/** A new row's ruled columns that were left out, where the proposer has only one value for them. */
export function cellsFromRules({ step, policy, catalog }: Scope, given: readonly Cell[]): Cell[] {
  const fixed = step.declaration.operation === 'create' ? policy.rows?.fixedValues : undefined;
  return columnsNamed(step.table, [...(fixed?.keys() ?? [])]).flatMap((ruled) => {
    const field = step.fields.find(({ column }) => column.stored === ruled.name);
    const column = field?.column ?? specOf(ruled, catalog.dialect);
    if (field?.source || column.computed || cellStoredIn(given, ruled.name)) return [];
    const value = carryOver(fixed?.get(ruled.name) ?? null, column);
    return value instanceof UnfitValue ? [] : [{ column, value }];
  });
}

export const rulesOf = ({ fields }: BoundStep): Record<string, FieldRule> =>
  Object.fromEntries(
    fields.flatMap(({ column, rule }) => (Object.keys(rule).length > 0 ? [[column.name, rule]] : [])),
  );
