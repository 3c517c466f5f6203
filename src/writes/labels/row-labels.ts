// The labels of a step's rows, and of the rows that their foreign keys name before and after.
import type { Contract } from '../../contract/contract.js';
import type { Access } from '../../policy/access.js';
import type { Catalog, CatalogTable } from '../../sql/catalog.js';
import { quoteName } from '../../sql/print/quote.js';
import type { Reference } from '../declarations/bound-write.js';
import type { Looker } from '../looking/looker.js';
import { isKnown, PLACE, type WouldBeRow, withInputs, wouldBe } from '../looking/would-be.js';
import { quoteTable } from '../target/given.js';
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

async function labelsBy({ looker }: Naming, rows: readonly WouldBeRow[], query: string): Promise<Labels> {
  const found = (await looker.forShowing(query)) ?? [];
  return new Map(found.map(([place, ...values]) => [rows[Number(place)] as WouldBeRow, labelFrom(values)]));
}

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
  return labelsBy(
    naming,
    stored,
    `SELECT ${PLACE}, ${columns.map(({ name }) => quoteName(name, dialect)).join(', ')} FROM ${from}`,
  );
}

async function namedLabels(
  naming: Naming,
  table: CatalogTable,
  { columns, referents: [referent] }: Reference,
  all: readonly WouldBeRow[],
): Promise<Labels> {
  const { dialect } = naming.catalog;
  const of = (alias: string, name = ''): string => `${quoteName(alias, dialect)}.${quoteName(name, dialect)}`;
  const inputs = withInputs(table, columns);
  const rows = all.filter((row) => isKnown(row, inputs));
  const outputs = referent ? labelColumns(naming.contract, naming.access, referent.table) : [];
  if (!referent || outputs.length === 0 || rows.length === 0) return new Map();
  const named = 'countersign_named';
  const matches = columns.map(
    (name, index) => `${of(named, referent.columns[index])} = ${of(table.name, name)}`,
  );
  return labelsBy(
    naming,
    rows,
    `SELECT ${PLACE}, ${outputs.map(({ name }) => of(named, name)).join(', ')} FROM ${wouldBe({ dialect, table }, inputs, rows)}
     LEFT JOIN ${quoteTable(referent.table, dialect)} AS ${named} ON ${matches.join(' AND ')}`,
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
  // A row that only joins others, and has no name of its own, goes by theirs.
  const joined =
    labelColumns(naming.contract, naming.access, table).length > 0
      ? []
      : references.filter(({ columns }) => columns.every((name) => keyed.has(name)));
  const [own, ...named] = await Promise.all([
    Promise.all([
      ownLabels(naming, table, existing),
      ...joined.map((reference) => namedLabels(naming, table, reference, existing)),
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
    const label = own.flatMap((each) => each.get(former) ?? []).join(' · ');
    return { ...(label && { label }), ...(labels.size > 0 && { labels: Object.fromEntries(labels) }) };
  });
}
