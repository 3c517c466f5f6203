// The labels of a step's rows, and of the rows that their foreign keys name before and after.
import type { Contract } from '../../contract/contract.js';
import type { Access } from '../../policy/access.js';
import type { Catalog, CatalogTable } from '../../sql/catalog.js';
import { quoteName } from '../../sql/print/quote.js';
import type { Reference, Referent } from '../declarations/bound-write.js';
import { referencesOf } from '../declarations/references.js';
import type { Looker } from '../looking/looker.js';
import { isKnown, PLACE, type WouldBeRow, withInputs, wouldBe } from '../looking/would-be.js';
import { quoteTable } from '../target/given.js';
import { borrowedLabel, lenders } from './borrowed-labels.js';
import { labelColumns, labelFrom } from './label-columns.js';
import type { FieldLabels, RowLabels } from './named-row.js';

export interface Naming {
  readonly looker: Looker;
  readonly contract: Contract;
  readonly catalog: Catalog;
  readonly access: Access;
}

export interface LabelledStep {
  readonly table: CatalogTable;
  readonly references: readonly Reference[];
  readonly rows: readonly WouldBeRow[];
  /** The field that shows each stored column on the card. */
  readonly fields: ReadonlyMap<string, string>;
  readonly isDelete: boolean;
}

type Labels = ReadonlyMap<WouldBeRow, string | null>;

async function ownLabels(
  naming: Naming,
  table: CatalogTable,
  stored: readonly WouldBeRow[],
): Promise<Labels> {
  const { dialect } = naming.catalog;
  const columns = labelColumns(naming.contract, naming.access, table);
  if (columns.length === 0 || stored.length === 0) return new Map();
  // A stored row's computed column is read like any other.
  const from = wouldBe(
    { dialect, table },
    columns.map(({ expression, ...column }) => column),
    stored,
  );
  const found = await naming.looker.forShowing(
    `SELECT ${PLACE}, ${columns.map(({ name }) => quoteName(name, dialect)).join(', ')} FROM ${from}`,
  );
  return new Map(
    (found ?? []).map(([place, ...values]) => [stored[Number(place)] as WouldBeRow, labelFrom(values)]),
  );
}

/** The labels of the rows that a reference leads to. Those with no name of their own go by the rows that they name. */
async function namedLabels(
  naming: Naming,
  table: CatalogTable,
  reference: Reference,
  all: readonly WouldBeRow[],
  isPart = false,
): Promise<Labels> {
  const { dialect } = naming.catalog;
  const [referent] = reference.referents;
  const inputs = withInputs(table, reference.columns);
  const rows = all.filter((row) => isKnown(row, inputs));
  if (!referent || rows.length === 0) return new Map();
  const of = (alias: string, name = ''): string => `${quoteName(alias, dialect)}.${quoteName(name, dialect)}`;
  const join = (from: string, columns: readonly string[], to: Referent, alias: string): string =>
    `LEFT JOIN ${quoteTable(to.table, dialect)} AS ${alias} ON ${columns.map((name, index) => `${of(alias, to.columns[index])} = ${of(from, name)}`).join(' AND ')}`;
  const named = 'countersign_named';
  const outputsOf = (source: CatalogTable, alias: string): string[] =>
    labelColumns(naming.contract, naming.access, source).map(({ name }) => of(alias, name));
  const further = lenders(
    naming,
    referent.table,
    referencesOf(referent.table, [], naming.catalog),
    0,
  ).flatMap(({ columns, referents: [to] }, index) =>
    to ? { outputs: outputsOf(to.table, named + index), join: join(named, columns, to, named + index) } : [],
  );
  const parts =
    further.length > 0 ? further.map(({ outputs }) => outputs) : [outputsOf(referent.table, named)];
  if (parts.flat().length === 0) return new Map();
  const found = await naming.looker.forShowing(
    `SELECT ${PLACE}, ${parts
      .flat()
      .map((output, index) => `${output} AS label${index}`)
      .join(', ')} FROM ${wouldBe({ dialect, table }, inputs, rows)}
     ${join(table.name, reference.columns, referent, named)} ${further.map((each) => each.join).join(' ')}`,
  );
  const borrower = further.length > 0 && !isPart ? referent.table : null;
  return new Map(
    (found ?? []).map(([place, ...values]) => [
      rows[Number(place)] as WouldBeRow,
      borrowedLabel(
        borrower,
        parts.map(({ length }) => labelFrom(values.splice(0, length))),
      ),
    ]),
  );
}

/** In the order of the rows. A new row has no label, since all that it holds is the agent's word. */
export async function labelRows(
  naming: Naming,
  { table, references, rows, fields, isDelete }: LabelledStep,
): Promise<RowLabels[]> {
  const stored = rows.map(({ key }): WouldBeRow => ({ key, set: new Map() }));
  const existing = stored.filter(({ key }) => key.length > 0);
  const keyed = new Set(rows[0]?.key.map(({ column }) => column.stored));
  // Of a key such as (tenant_id, customer_id), the last column is the one that tells rows apart.
  const shown = references.flatMap((reference) => {
    const column = reference.columns.findLast((name) => fields.has(name) && !keyed.has(name));
    return column === undefined ? [] : [{ reference, field: fields.get(column) as string }];
  });
  const changing = ({ columns }: Reference): WouldBeRow[] =>
    rows.filter(({ set }) => columns.some((name) => set.has(name)));
  const lending = lenders(naming, table, references, 1);
  // A row that only joins others is no more than they are.
  const joined = lending.filter(({ columns }) => columns.every((name) => keyed.has(name)));
  const borrower = lending.length > joined.length ? table : null;
  const [own, ...named] = await Promise.all([
    Promise.all([
      ownLabels(naming, table, existing),
      ...lending.map((reference) => namedLabels(naming, table, reference, existing, true)),
    ]),
    ...shown.map(({ reference }) =>
      namedLabels(naming, table, reference, [...existing, ...changing(reference)]),
    ),
  ]);
  return rows.map((row, place) => {
    const former = stored[place] as WouldBeRow;
    const labels = new Map<string, FieldLabels>();
    for (const [index, { field, reference }] of shown.entries()) {
      const [before = null, changed = null] = [former, row].map((each) => named[index]?.get(each));
      const after = reference.columns.some((name) => row.set.has(name)) ? changed : isDelete ? null : before;
      if ((before ?? after) !== null && (!labels.has(field) || reference.columns.length === 1))
        labels.set(field, { before, after });
    }
    const label = borrowedLabel(
      borrower,
      own.map((each) => each.get(former) ?? null),
    );
    return { ...(label && { label }), ...(labels.size > 0 && { labels: Object.fromEntries(labels) }) };
  });
}
