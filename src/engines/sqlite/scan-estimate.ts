// SQLite's planner prints no estimates. These come from its program and the sizes of the tables. None counts the
// rows that match a query's own values, which would tell of rows that a policy or a view hides.
import type { DatabaseSyncInstance } from '@photostructure/sqlite';
import { type Bound, type Instruction, type Visit, visitsOf } from './program.js';

/** SQLite's own guesses. */
const ROWS_FOR_A_KEY = 10;
const SHARE_WITH_ONE_END = 1 / 4;
const SHARE_WITH_TWO_ENDS = 1 / 64;
const MOST_KEYS_COUNTED = 1000;

interface Tree {
  readonly name: string;
  readonly tbl_name: string;
}

const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

export class ScanEstimator {
  readonly #measured = new Map<string, number>();
  #version = 0;

  constructor(private readonly database: DatabaseSyncInstance) {}

  rowsScanned(query: string): number {
    const version = this.database.prepare('PRAGMA data_version').get().data_version;
    if (version !== this.#version) this.#measured.clear();
    this.#version = version;
    const program: Instruction[] = this.database.prepare(`EXPLAIN ${query}`).all();
    return Math.round(visitsOf(program).reduce((sum, visit) => sum + this.#rowsOf(visit), 0));
  }

  #rowsOf({ rootPage, bounds, most }: Visit): number {
    if (most <= 1) return most;
    const tree: Tree | undefined = this.database
      .prepare('SELECT name, tbl_name FROM sqlite_schema WHERE rootpage = ?')
      .get(rootPage);
    if (!tree) return 0;
    const table = quoted(tree.tbl_name);
    const size = this.#measure(`SELECT count(*) FROM ${table}`);
    if (bounds.length === 0 || size === 0) return Math.min(most, size);
    // The list is empty for a table that is kept in the order of its rowid.
    const key: { name: string | null }[] = this.database
      .prepare('SELECT name FROM pragma_index_xinfo(?)')
      .all(tree.name);
    if (key.length === 0) return Math.min(most, size * this.#shareOfRowids(table, bounds));
    const { fixed, ends } = shapeOf(bounds);
    const columns = key.slice(0, fixed).map(({ name }) => name);
    return Math.min(most, this.#rowsForAKey(table, columns, size) * shareOfRange(ends));
  }

  #rowsForAKey(table: string, columns: readonly (string | null)[], size: number): number {
    if (columns.length === 0) return size;
    const names = columns.flatMap((name) => (name === null ? [] : quoted(name)));
    const distinct = `SELECT DISTINCT ${names.join(', ')} FROM ${table} LIMIT ${MOST_KEYS_COUNTED}`;
    const keys =
      names.length < columns.length ? Infinity : this.#measure(`SELECT count(*) FROM (${distinct})`);
    return keys < MOST_KEYS_COUNTED ? size / keys : Math.min(size, ROWS_FOR_A_KEY);
  }

  #shareOfRowids(table: string, bounds: readonly Bound[]): number {
    const first = this.#measure(`SELECT min(_rowid_) FROM ${table}`);
    const last = this.#measure(`SELECT max(_rowid_) FROM ${table}`);
    let [from, to] = [first, last];
    for (const { operator, values } of bounds) {
      const [end] = values;
      if (typeof end !== 'number') return shareOfRange(bounds.length);
      const step = operator.endsWith('=') ? 0 : 1;
      if (operator.startsWith('>')) from = Math.max(from, end + step);
      else to = Math.min(to, end - step);
    }
    return Math.max(0, to - from + 1) / (last - first + 1);
  }

  #measure(query: string): number {
    const value =
      this.#measured.get(query) ?? Number(this.database.prepare(`SELECT (${query}) * 1.0 AS n`).get().n);
    this.#measured.set(query, value);
    return value;
  }
}

const shareOfRange = (ends: number): number => [1, SHARE_WITH_ONE_END][ends] ?? SHARE_WITH_TWO_ENDS;

/** How many of an index's first columns are held to one value, and how many ends a range on the next has. */
function shapeOf(bounds: readonly Bound[]): { readonly fixed: number; readonly ends: number } {
  const longest = Math.max(...bounds.map(({ values }) => values.length));
  const full = bounds.filter(({ values }) => values.length === longest);
  const [from, to] = full;
  if (to && from?.loadedAt === to.loadedAt) return { fixed: longest, ends: 0 };
  // A range with no lower end starts just after the NULLs.
  return { fixed: longest - 1, ends: full.filter(({ values }) => values.at(-1) !== null).length };
}
