import { groupBy, uniqueBy } from '../common/collections.js';
import type { Contract } from '../contract/contract.js';
import { contractTables } from '../contract/contract-tables.js';
import type { SemanticModel, SemanticTable } from '../semantic/model.js';
import { foldName, partsOf } from '../semantic/names.js';
import { type Catalog, type CatalogColumn, type TableName, tableOfPath } from '../sql/catalog.js';
import { dialectSpec } from '../sql/dialects/index.js';

/** Something that the contract or its semantic layer names, and the database lacks. */
export interface Drift {
  readonly kind: 'missing_schema' | 'missing_table' | 'missing_column' | 'case_mismatch';
  readonly schema: string;
  readonly table: string | null;
  readonly column: string | null;
  /** The database's spelling, for a `case_mismatch`. */
  readonly liveName: string | null;
}

export interface UncheckedTable {
  readonly schema: string | null;
  readonly table: string | null;
  readonly reason: string;
}

export interface DriftReport {
  /** Both lists are empty. */
  readonly ok: boolean;
  readonly drifts: readonly Drift[];
  readonly unchecked: readonly UncheckedTable[];
  readonly tablesChecked: number;
  readonly columnsChecked: number;
}

const keyOf = ({ schema, name }: TableName): string => foldName(JSON.stringify([schema, name]));

export const placeOf = (finding: Drift | UncheckedTable): string =>
  [finding.schema, finding.table, 'column' in finding && finding.column].filter(Boolean).join('.');

const sorted = <T extends Drift | UncheckedTable>(findings: readonly T[]): T[] =>
  findings.toSorted((a, b) => Number(placeOf(a) > placeOf(b)) - Number(placeOf(a) < placeOf(b)));

export function driftReport(
  drifts: readonly Drift[],
  unchecked: readonly UncheckedTable[],
  counts = { tablesChecked: 0, columnsChecked: 0 },
): DriftReport {
  const ok = drifts.length + unchecked.length === 0;
  return { ok, drifts: sorted(drifts), unchecked: sorted(unchecked), ...counts };
}

/** Types, and live columns that nothing declares, are not drift. */
export function findDrift(contract: Contract, model: SemanticModel, catalog: Catalog): DriftReport {
  const tables = contractTables(contract, catalog);
  const schemas = new Set(catalog.tables.map(({ schema }) => foldName(schema)));
  const { schemasHoldCatalogs } = dialectSpec(catalog.dialect).names;
  const asStored = ({ schema, name }: TableName): TableName => ({
    schema: tables.withoutDatabase(schema),
    name,
  });
  const declared = new Map(
    model.tables.map((each) => [keyOf(asStored({ schema: each.schema, name: each.table })), each]),
  );
  const entries = contract.semantic.allowed_tables;
  const named = entries.flatMap(({ schema, tables }) => tables.map((name) => asStored({ schema, name })));
  // A wildcard cannot show that a table is gone, but the semantic layer's description of it can.
  const wildcards = new Set(named.filter(({ name }) => name === '*').map(({ schema }) => foldName(schema)));
  const described = model.tables
    .map(({ schema, table }) => asStored({ schema, name: table }))
    .filter(({ schema }) => wildcards.has(foldName(schema)));
  const allowed = uniqueBy(
    [...named.filter(({ name }) => name !== '*'), ...tables.granted(() => true), ...described],
    keyOf,
  );

  const blank = { table: null, column: null, liveName: null };
  const drifts: Drift[] = uniqueBy(named, ({ schema }) => foldName(schema))
    .filter(({ schema }) => !schemas.has(foldName(schema)))
    .map(({ schema }) => ({ kind: 'missing_schema', schema, ...blank }));
  const unchecked: UncheckedTable[] = [];
  const counts = { tablesChecked: 0, columnsChecked: 0 };
  for (const table of allowed.filter(({ schema }) => schemas.has(foldName(schema)))) {
    const place = { schema: table.schema, table: table.name };
    const live = tables.columnsOf(table);
    if (live?.length === 0) {
      unchecked.push({ ...place, reason: 'The database shows no columns. Check what this role may read.' });
      continue;
    }
    counts.tablesChecked++;
    if (!live) {
      drifts.push({ kind: 'missing_table', ...blank, ...place });
      continue;
    }
    const columns = storedColumns(declared.get(keyOf(table)));
    counts.columnsChecked += columns.length;
    for (const drift of columnDrifts(columns, live)) drifts.push({ ...place, ...drift });
  }
  const isAllowed = new Set(allowed.map(keyOf));
  for (const { table, columns } of model.relationships.flatMap(({ from, to }) => [from, to])) {
    const { schema, name } = asStored(tableOfPath(partsOf(table), schemasHoldCatalogs));
    const live = tables.columnsOf({ schema, name });
    const place = { schema, table: name };
    if (!live && wildcards.has(foldName(schema))) drifts.push({ kind: 'missing_table', ...blank, ...place });
    if (!live || !isAllowed.has(keyOf({ schema, name }))) continue;
    // A join is followed in any letter case.
    for (const drift of columnDrifts(columns, live))
      if (drift.kind === 'missing_column') drifts.push({ ...place, ...drift });
  }
  if (declared.size > 0 && !allowed.some((table) => declared.has(keyOf(table))))
    unchecked.push({
      schema: null,
      table: null,
      reason: 'The contract allows none of the tables that the semantic layer describes. Check their schema.',
    });
  return driftReport(
    uniqueBy(drifts, (drift) => foldName(placeOf(drift))),
    unchecked,
    counts,
  );
}

const storedColumns = (table: SemanticTable | undefined): string[] => [
  ...new Set(table?.columns.filter(({ expression }) => expression === null).map(({ name }) => name)),
];

function columnDrifts(
  declared: readonly string[],
  live: readonly CatalogColumn[],
): Pick<Drift, 'kind' | 'column' | 'liveName'>[] {
  const spellings = groupBy(
    live.map(({ name }) => name),
    (name) => [foldName(name)],
  );
  return declared.flatMap((column) => {
    const alike = spellings.get(foldName(column));
    if (alike?.includes(column)) return [];
    return { kind: alike ? 'case_mismatch' : 'missing_column', column, liveName: alike?.[0] ?? null };
  });
}
