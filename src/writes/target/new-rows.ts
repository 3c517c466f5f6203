import { fullName, type TableName } from '../../sql/catalog.js';
import { type Cell, cellStoredIn } from '../values/column-spec.js';
import { withoutCurrency } from '../values/money.js';

/** Integers of two widths are then alike. */
const textOf = (cells: readonly (Cell | undefined)[]): string =>
  JSON.stringify(
    cells.map((cell) =>
      cell && cell.value !== null ? String(withoutCurrency(cell.value, cell.column)) : null,
    ),
  );

/** The rows that a set has added so far, which its other rows may name. */
export class NewRows {
  readonly #rows = new Map<string, (readonly Cell[])[]>();
  readonly #indexes = new Map<string, Set<string>>();

  add(table: TableName, rows: readonly (readonly Cell[])[]): void {
    this.#rows.set(fullName(table), (this.#rows.get(fullName(table)) ?? []).concat(rows));
    this.#indexes.clear();
  }

  has(table: TableName, key: readonly Cell[]): boolean {
    const rows = this.#rows.get(fullName(table));
    if (!rows) return false;
    const columns = key.map(({ column }) => column.stored);
    const name = JSON.stringify([fullName(table), columns]);
    const index =
      this.#indexes.get(name) ??
      new Set(rows.map((row) => textOf(columns.map((each) => cellStoredIn(row, each)))));
    this.#indexes.set(name, index);
    return index.has(textOf(key));
  }
}
