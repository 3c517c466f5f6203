// Names cited rows, and finds whose they are.
import type { Json } from '../../common/json.js';
import { type CatalogTable, fullName } from '../../sql/catalog.js';
import { quoteName } from '../../sql/print/quote.js';
import { isObscured } from '../declarations/bound-write.js';
import { listed } from '../looking/lists.js';
import { quoteTable } from '../target/given.js';
import { columnsNamed } from '../target/row-change.js';
import { cellsOf } from '../target/rows.js';
import { conditionOf } from '../target/statements.js';
import { type Cell, specOf, valuesOf } from '../values/column-spec.js';
import { ownKeyOf } from './cited-key.js';
import { labelColumns, labelFrom } from './label-columns.js';
import type { CitedRow, NamedRow } from './named-row.js';
import { type Hop, hopsFrom, pathsBetween } from './owner-paths.js';
import type { Naming } from './row-labels.js';

export interface Cited {
  /** What the cited row holds. All have the same columns. */
  readonly where: readonly Cell[];
  /** Of the row that is written. Empty for a new one, which nothing belongs to yet. */
  readonly key: readonly Cell[];
}

export interface Question {
  readonly table: CatalogTable;
  readonly target: CatalogTable;
  readonly cited: readonly Cited[];
  /** `where` is the one cited value, which several rows may hold. It is enough that one of them is the target's. */
  readonly byValue: boolean;
  /** The contract expects a value from someone else's row, as it does of a manager's id. */
  readonly mayBeAnothers: boolean;
}

type Read<Result> = (row: readonly Json[]) => Result;

const MOST_PARENTS = 3;

/** Gathers a query's outputs, and gives back how to read each from a row. */
class Outputs {
  readonly items: string[] = [];

  constructor(private readonly naming: Naming) {}

  of(alias: string, name = ''): string {
    return `${alias}.${quoteName(name, this.naming.catalog.dialect)}`;
  }

  values(items: readonly string[]): Read<Json[]> {
    const end = this.items.push(...items);
    return (row) => row.slice(end - items.length, end);
  }

  holds(condition: string): Read<boolean> {
    const read = this.values([`CASE WHEN ${condition} THEN 1 ELSE 0 END`]);
    return (row) => Number(read(row)[0]) === 1;
  }

  named(table: CatalogTable, alias: string): Read<NamedRow> {
    const { contract, access, catalog } = this.naming;
    const own = ownKeyOf(table);
    const columns = columnsNamed(table, own.some((name) => isObscured(access, table, name)) ? [] : own);
    const specs = columns.map((column) => specOf(column, catalog.dialect));
    const key = this.values(columns.map(({ name }) => this.of(alias, name)));
    const label = this.values(labelColumns(contract, access, table).map(({ name }) => this.of(alias, name)));
    return (row) => ({
      table: fullName(table),
      key: valuesOf(cellsOf(specs, key(row))),
      label: labelFrom(label(row)),
    });
  }
}

/** In the order of `cited`. A row whose owner cannot be looked up is taken for another's. */
export async function whoseAre(
  naming: Naming,
  { table, target, cited, byValue, mayBeAnothers }: Question,
): Promise<CitedRow[]> {
  const { looker, catalog, access } = naming;
  const { dialect } = catalog;
  const { where = [], key = [] } = cited[0] ?? {};
  const policy = access.policyOf(table);
  const start = quoteName(policy.alias, dialect);
  const outputs = new Outputs(naming);
  const equal = (alias: string, cells: readonly Cell[], offset: number): string =>
    cells
      .map(
        ({ column }, index) => `${outputs.of(alias, column.stored)} = countersign_cited.v${offset + index}`,
      )
      .join(' AND ');
  const isTarget = (alias: string): string => equal(alias, key, where.length) || '1 = 0';

  const toTarget = pathsBetween(table, target, catalog);
  const paths =
    toTarget.length > 0
      ? toTarget
      : hopsFrom(table, catalog)
          .slice(0, MOST_PARENTS)
          .map((hop) => [hop]);
  const joins: string[] = [];
  const place = outputs.values(['countersign_cited.n']);
  const own = outputs.named(table, start);
  const isSelf = outputs.holds(table === target ? isTarget(start) : '1 = 0');
  const tests = table === target ? [isTarget(start)] : [];
  const owners = paths.map((path) => {
    let [alias, isNamed] = [start, ''];
    for (const { from, table: parent, to } of path) {
      const [child, next] = [alias, `countersign_owner_${joins.length}`];
      const matches = from.map(
        (name, index) => `${outputs.of(next, to[index])} = ${outputs.of(child, name)}`,
      );
      joins.push(`LEFT JOIN ${quoteTable(parent, dialect)} AS ${next} ON ${matches.join(' AND ')}`);
      [alias, isNamed] = [next, from.map((name) => `${outputs.of(child, name)} IS NOT NULL`).join(' AND ')];
    }
    if (toTarget.length > 0) tests.push(isTarget(alias));
    return {
      length: path.length,
      exists: outputs.holds(isNamed),
      isTarget: outputs.holds(toTarget.length > 0 ? isTarget(alias) : '1 = 0'),
      named: outputs.named((path.at(-1) as Hop).table, alias),
    };
  });
  const values = listed(
    dialect,
    [...where, ...key].map(({ column }) => column),
    cited.map((each) => [...each.where, ...each.key].map(({ value }) => value)),
  );
  const found = equal(start, where, 0);
  const rows = await looker.forShowing(
    `SELECT ${outputs.items.join(', ')} FROM ${values} AS countersign_cited LEFT JOIN ${quoteTable(table, dialect)} AS ${start} ON ${found} ${joins.join(' ')}
     WHERE ${outputs.of(start, where[0]?.column.stored)} IS NOT NULL AND ${conditionOf(policy, dialect)}
     ${byValue ? `ORDER BY CASE WHEN ${tests.map((test) => `(${test})`).join(' OR ') || '1 = 0'} THEN 0 ELSE 1 END LIMIT 2` : ''}`,
  );

  const byPlace = new Map<number, (readonly Json[])[]>();
  for (const row of rows ?? []) {
    const at = Number(place(row)[0]);
    byPlace.set(at, [...(byPlace.get(at) ?? []), row].slice(0, 2));
  }
  const isJudged = key.length > 0 && !mayBeAnothers && tests.length > 0;
  const unnamed = { table: fullName(table), key: {}, label: null };
  return cited.map((_, at) => {
    const [row, another] = byPlace.get(at) ?? [];
    if (!row) return { ...unnamed, owners: [], isAnothers: isJudged };
    const present = owners.filter(({ exists }) => exists(row));
    const nearest = present.filter(({ length }) => length === present[0]?.length);
    const isAnothers =
      isJudged &&
      (table === target ? !isSelf(row) : nearest.length > 0 && !nearest.some((each) => each.isTarget(row)));
    if (another) return { ...unnamed, owners: [], isAnothers };
    const named = new Map(nearest.map((each) => each.named(row)).map((each) => [JSON.stringify(each), each]));
    return { ...own(row), owners: [...named.values()], isAnothers };
  });
}
