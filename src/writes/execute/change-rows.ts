// The statements that change a step's rows: one for all that set the same columns.

import { groupsOf } from '../../common/collections.js';
import type { Json } from '../../common/json.js';
import { writesSpec } from '../../sql/dialects/index.js';
import { sameTable } from '../declarations/bound-write.js';
import { type RowCell, shapeOf } from '../rows/row.js';
import { batchesOf, type Statement } from '../target/given.js';
import { columnsNamed, type RowChange, withNulls } from '../target/row-change.js';
import { ROW_SOURCES } from '../target/row-sources.js';
import { cellsOf, type Target } from '../target/rows.js';
import { insert, remove, update } from '../target/statements.js';
import { type Cell, type ColumnSpec, cellStoredIn, specOf } from '../values/column-spec.js';
import { failureAt } from './differences.js';
import type { PlannedStep } from './plan.js';

/** Below every engine's limit. SQLite and DuckDB take long to prepare a statement with more. */
const MOST_PARAMETERS = 2000;

function expectChanged(planned: PlannedStep, changed: number, wanted: number): void {
  if (changed !== wanted)
    throw failureAt('not-one-row', planned, [], `It matched ${changed}${wanted > 1 ? ` of ${wanted}` : ''}.`);
}

async function run(target: Target, planned: PlannedStep, statements: readonly Statement[]): Promise<void> {
  const results = await Promise.all(statements.map((statement) => target.execute(...statement)));
  expectChanged(
    planned,
    results.reduce((sum, { changed }) => sum + changed, 0),
    planned.rows.length,
  );
}

export function deleteRows(target: Target, planned: PlannedStep): Promise<void> {
  const { table } = planned.step;
  // A join deletes in an order of its own, and MySQL checks a foreign key at each row.
  const needsOrder =
    ROW_SOURCES[target.dialect].changes === 'join' &&
    table.foreignKeys.some(({ references }) => sameTable(references, table));
  const batches = batchesOf(
    planned.rows.map(({ key }) => key),
    needsOrder ? 1 : undefined,
  );
  return run(
    target,
    planned,
    batches.map((keys) => remove(target.dialect, table, keys)),
  );
}

/** It was proposed as what the row held, which has just been found to be so still. */
function isHeld(cell: Cell | RowCell): boolean {
  if (!('previous' in cell)) return false;
  const { value, previous } = cell;
  return typeof value === 'object' ? JSON.stringify(value) === JSON.stringify(previous) : value === previous;
}

export function updateRows(
  target: Target,
  planned: PlannedStep,
  changes: readonly RowChange[],
): Promise<void> {
  const shapeIn = ({ cells }: RowChange): string =>
    cells?.some(isHeld) ? `${shapeOf(cells)}\n${shapeOf(cells.filter(isHeld))}` : shapeOf(cells);
  const statements = groupsOf(changes, shapeIn).flatMap((group) => {
    const { key, cells } = group[0] as RowChange;
    const held = (cells ?? []).filter(isHeld).map(({ column }) => column);
    const rows = group.map((row) =>
      row.key.concat((held.length > 0 ? row.cells?.filter((cell) => !isHeld(cell)) : row.cells) ?? []),
    );
    const set = (cells ?? []).filter((cell) => !isHeld(cell)).map(({ column }) => column);
    const shape = { table: planned.step.table, keyLength: key.length, set, held };
    return batchesOf(rows).map((given) => update(target.dialect, shape, given));
  });
  return run(target, planned, statements);
}

function keyFromId(keyColumns: readonly ColumnSpec[], cells: readonly Cell[], id: bigint): Cell[] {
  const given = keyColumns.map(({ stored }) => cellStoredIn(cells, stored)?.value ?? null);
  const takesId = id > 0 && given.filter((value) => value === null).length === 1;
  const values = given.map(
    (value, index): Json =>
      value === null && takesId && keyColumns[index]?.type.family === 'integer' ? String(id) : value,
  );
  return cellsOf(keyColumns, values);
}

/** Rows that set the same columns, for as long as they follow each other: new rows are made in their order. */
function runsOf(changes: readonly RowChange[], keyColumns: readonly ColumnSpec[]): RowChange[][] {
  // MySQL numbers rows without gaps only where none of them brings its own number.
  const shapeIn = ({ cells }: RowChange): string =>
    shapeOf(cells) + keyColumns.map(({ stored }) => cellStoredIn(cells ?? [], stored)?.value === null).join();
  const runs: RowChange[][] = [];
  for (const change of changes) {
    const last = runs.at(-1);
    if (last?.[0] && shapeIn(last[0]) === shapeIn(change)) last.push(change);
    else runs.push([change]);
  }
  return runs;
}

/**
 * Gives each new row with its key. One that has none, or whose key MySQL made otherwise than by AUTO_INCREMENT, has
 * instead what the engine tells of its `watched` columns.
 */
export async function insertRows(
  target: Target,
  planned: PlannedStep,
  changes: readonly RowChange[],
  watched: readonly string[],
): Promise<RowChange[]> {
  const { dialect } = target;
  const { table } = planned.step;
  const { keyColumns } = planned.filed;
  const { hasReturning } = writesSpec(dialect);
  const others = columnsNamed(table, [...new Set(watched)]).map((column) => specOf(column, dialect));
  const returning = hasReturning ? [...keyColumns, ...others] : [];
  const stride =
    hasReturning || changes.length === 1
      ? 1
      : (await target.execute('SELECT @@auto_increment_increment')).rows[0]?.[0];
  const inserts = runsOf(changes, keyColumns).flatMap((run) => {
    const rows = run.map(({ cells }) => cells ?? []);
    return batchesOf(rows, Math.ceil(MOST_PARAMETERS / (rows[0]?.length || 1))).map(async (given) => {
      const {
        changed,
        rows: results,
        insertId,
      } = await target.execute(...insert(dialect, table, given, returning));
      expectChanged(planned, changed, given.rows.length);
      return given.rows.map((cells, index): RowChange => {
        const returned = results[index] && cellsOf(returning, results[index]);
        const id = insertId === undefined ? 0n : BigInt(insertId) + BigInt(index * Number(stride));
        const key = returned?.slice(0, keyColumns.length) ?? keyFromId(keyColumns, cells, id);
        const { number } = run[given.first + index] as RowChange;
        return key.length > 0 && key.every(({ value }) => value !== null)
          ? { number, table, key, cells: [] }
          : { number, table, key: [], cells: returned ?? withNulls(target, table, cells, watched) };
      });
    });
  });
  return (await Promise.all(inserts)).flat();
}
