// The rows that a citation or a source reads, and whether each is another's than the row that is written.
import type { Json } from '../../common/json.js';
import type { StoredOrigin } from '../../guard/verdict.js';
import type { Reader } from '../../reads/reader.js';
import type { CatalogTable } from '../../sql/catalog.js';
import { type BoundField, type BoundSource, type BoundStep, sameTable } from '../declarations/bound-write.js';
import { columnsNamed } from '../target/row-change.js';
import { cellsOf } from '../target/rows.js';
import { type Cell, specOf } from '../values/column-spec.js';
import { citedKey, outputsByRow } from './cited-key.js';
import type { CitedRow } from './named-row.js';
import type { Naming } from './row-labels.js';
import { type Cited, whoseAre } from './whose.js';

const MOST_ROWS_NAMED = 8;

/** A manager's id is cited from the manager's row, and a column that is listed as its own evidence from another row. */
export function expectsAnothers(
  { table, references }: BoundStep,
  field: BoundField,
  origin: Omit<StoredOrigin, 'pinned'>,
): boolean {
  const { stored } = field.column;
  const refersTo = ({ columns, referents }: BoundStep['references'][number]): boolean =>
    referents.some(
      (each) => sameTable(each.table, table) && each.columns[columns.indexOf(stored)] === origin.column,
    );
  return (
    sameTable(origin.table, table) &&
    ((field.listsEvidence && origin.column === stored) || references.some(refersTo))
  );
}

export interface Citing {
  readonly sql: string;
  readonly row: readonly Json[];
  readonly origins: readonly (StoredOrigin | null)[];
  /** The field that each output is named after. */
  readonly fields: readonly (BoundField | undefined)[];
}

/** By output. */
export async function rowsCited(
  naming: Naming,
  reader: Reader,
  step: BoundStep,
  key: readonly Cell[],
  { sql, row, origins, fields }: Citing,
): Promise<Map<number, CitedRow>> {
  const { catalog } = naming;
  const tableAt = (position: number): CatalogTable | undefined =>
    catalog.tables.find((table) => origins[position] && sameTable(table, origins[position].table));
  const groups = outputsByRow(
    sql,
    catalog,
    [...origins.keys()].filter((position) => tableAt(position)?.kind === 'table'),
  );
  const found = new Map<number, CitedRow>();
  for (const [index, positions] of groups.entries()) {
    const speaking = positions.filter((position) => fields[position]);
    if (speaking.length === 0 && index >= MOST_ROWS_NAMED) continue;
    const [position = 0] = positions;
    const table = tableAt(position) as CatalogTable;
    const own = await citedKey(naming, reader, { sql, row, position, table });
    for (const outputs of own ? [positions] : speaking.map((each) => [each])) {
      const [output = 0] = outputs;
      const column = columnsNamed(table, [origins[output]?.column ?? '']).map((each) =>
        specOf(each, catalog.dialect),
      );
      const judged = outputs.flatMap((each) =>
        fields[each] ? [!expectsAnothers(step, fields[each], origins[each] as StoredOrigin)] : [],
      );
      const [cited] = await whoseAre(naming, {
        table,
        target: step.table,
        cited: [{ where: own ?? cellsOf(column, [row[output] ?? null]), key }],
        byValue: !own,
        mayBeAnothers: !judged.includes(true),
      });
      for (const each of outputs) found.set(each, cited as CitedRow);
    }
  }
  return found;
}

/** In the order of `cited`. A source in the row's own table, or in the row that it refers to, is meant to be another. */
export function rowsLookedUp(
  naming: Naming,
  step: BoundStep,
  { table, match }: BoundSource,
  cited: readonly Cited[],
): Promise<CitedRow[]> {
  const columns = [...step.key, ...step.fields.map(({ column }) => column)];
  const matched = match.map(({ name }) => columns.find((column) => column.name === name)?.stored ?? name);
  const isParent = step.references.some(
    ({ columns: own, referents }) =>
      referents.some((each) => sameTable(each.table, table)) && own.every((name) => matched.includes(name)),
  );
  return whoseAre(naming, {
    table,
    target: step.table,
    cited,
    byValue: false,
    mayBeAnothers: isParent || sameTable(table, step.table),
  });
}
