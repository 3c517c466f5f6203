// Reads on the writing side, since a caller may be allowed to write to a table that it cannot read.
import { UnfitValue } from '../../codecs/codec.js';
import { fullName } from '../../sql/catalog.js';
import { mayRead } from '../declarations/bound-write.js';
import { cellsOf, findEach, findPassing, type Target } from '../target/rows.js';
import { boundedResult } from '../values/bounds.js';
import { type Cell, type ColumnSpec, cellStoredIn, identityOf } from '../values/column-spec.js';
import { sameValue } from '../values/normalise.js';
import type { Draft, Refuse } from './draft.js';
import { notFound, type Scope } from './scope.js';

function columnsToRead({ step, rowColumns }: Scope, rows: readonly Draft[]): ColumnSpec[] {
  const wanted = new Set(step.declaration.operation === 'delete' ? rowColumns : []);
  for (const { column, source } of step.fields) if (source) wanted.add(column);
  for (const { values, expect } of rows) for (const { column } of [...values, ...expect]) wanted.add(column);
  return [...wanted];
}

/** Gives each row its stored key and what it holds. One that is not there goes to `onMissing`. */
export async function readCurrentRows(
  target: Target,
  scope: Scope,
  rows: readonly Draft[],
  onMissing: Refuse,
): Promise<void> {
  const { table, key } = scope.step;
  const columns = [...key, ...columnsToRead(scope, rows)];
  const found = await findEach(target, { table, columns, where: rows.map((row) => row.key) }, scope.policy);
  const { code, message } = notFound(scope.step);
  for (const [index, row] of rows.entries()) {
    const [stored, another] = found[index] ?? [];
    if (!stored || another) {
      onMissing(row, code, message);
      continue;
    }
    const cells = cellsOf(columns, stored);
    row.key = cells.slice(0, key.length);
    row.current = cells.slice(key.length);
  }
}

export const heldIn = ({ current, key }: Draft, { stored }: ColumnSpec): Cell['value'] =>
  (cellStoredIn(current, stored) ?? cellStoredIn(key, stored))?.value ?? null;

export function checkDistinct({ step }: Scope, rows: readonly Draft[], refuse: Refuse): void {
  const seen = new Map<string, number>();
  for (const row of rows.length > 1 ? rows : []) {
    const key = step.keyColumns.flatMap(
      ({ stored }) => cellStoredIn([...row.key, ...row.values], stored) ?? [],
    );
    if (key.length === 0 || key.length < step.keyColumns.length || key.some(({ value }) => value === null))
      continue;
    const first = seen.get(identityOf(key));
    if (first === undefined) seen.set(identityOf(key), row.number);
    else
      refuse(
        row,
        'duplicate-key',
        `Its key is that of row ${first}. Give each row once.`,
        key[0]?.column.name,
      );
  }
}

/** What `expect` says, and that a relative field can take its amount. Neither tells of a value that the caller may not read. */
export function checkHeld({ step, access }: Scope, rows: readonly Draft[], refuse: Refuse): void {
  const relative = step.fields.filter(
    ({ rule, column }) => rule.relative && mayRead(access, step.table, column.stored),
  );
  for (const row of rows) {
    for (const { column, value } of row.expect)
      if (!sameValue(value, heldIn(row, column)))
        refuse(
          row,
          'not-as-expected',
          `${column.name} is not what you expect. Read the row again.`,
          column.name,
        );
    for (const { column, rule } of relative) {
      const cell = cellStoredIn(row.values, column.stored);
      const result = cell && boundedResult(heldIn(row, column), cell.value, column, rule.bounds);
      if (result instanceof UnfitValue)
        refuse(row, 'invalid-value', `${column.name} ${result.message}.`, column.name);
    }
  }
}

export async function checkCondition(
  target: Target,
  { step }: Scope,
  rows: readonly Draft[],
  refuse: Refuse,
): Promise<void> {
  const { table, onlyIf, declaration } = step;
  if (!onlyIf) return;
  const found = await findPassing(target, { table, columns: [], where: rows.map(({ key }) => key) }, onlyIf);
  const message = `This row of ${fullName(table)} does not meet the write's condition: ${declaration.only_if}`;
  for (const [index, row] of rows.entries())
    if (found[index]?.length === 0) refuse(row, 'condition-failed', message);
}
