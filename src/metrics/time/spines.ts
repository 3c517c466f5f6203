import { storedName } from '../../policy/names.js';
import { foldName, splitLast } from '../../semantic/names.js';
import type { TimeSpine } from '../../semantic/typed/time.js';
import type { CatalogColumn, CatalogTable } from '../../sql/catalog.js';
import { dialectSpec } from '../../sql/dialects/index.js';
import * as build from '../../sql/syntax/build.js';
import type { Expr } from '../../sql/syntax/tree.js';
import type { View } from '../names/view.js';
import type { Context } from '../plan/context.js';
import type { Use } from '../tree/steps.js';

export interface ReadableSpine {
  readonly spine: TimeSpine;
  readonly table: CatalogTable;
}

const readable = new WeakMap<View, readonly ReadableSpine[]>();

const columnNamed = ({ columns }: CatalogTable, name: string): CatalogColumn | undefined =>
  columns.find((column) => foldName(column.name) === foldName(name));

/** Those that the caller reads whole. With days missing from one, numbers would be missing too. */
export function readableSpines(view: View): readonly ReadableSpine[] {
  const { access, model } = view;
  const spines =
    readable.get(view) ??
    model.timeSpines.flatMap((spine) => {
      const [schema, name] = splitLast(spine.table);
      const table = access.findTable({ schema, name }) as CatalogTable | null;
      const isOpen = (column: string): boolean =>
        table !== null &&
        columnNamed(table, column) !== undefined &&
        !access.isBlocked(table, column) &&
        !access.isMasked(table, column);
      if (!table || !isOpen(spine.column) || access.isFiltered(table) || access.rowFilters(table).length > 0)
        return [];
      const customGrains = spine.customGrains.filter(({ column }) => isOpen(column));
      return { spine: { ...spine, customGrains }, table };
    });
  readable.set(view, spines);
  return spines;
}

export function spineWith(
  view: View,
  customGrain: string,
): (ReadableSpine & { column: CatalogColumn }) | null {
  for (const each of readableSpines(view)) {
    const custom = each.spine.customGrains.find(({ name }) => foldName(name) === foldName(customGrain));
    if (custom) return { ...each, column: columnNamed(each.table, custom.column) as CatalogColumn };
  }
  return null;
}

export function useSpine(
  { steps, forms }: Context,
  { table }: ReadableSpine,
): { use: Use; column(name: string): Expr } {
  const spec = dialectSpec(forms.dialect);
  const use = steps.use(build.table([storedName(table.schema, spec), storedName(table.name, spec)], 0));
  return {
    use,
    column: (name) =>
      build.column([build.identifier(use.alias), storedName(columnNamed(table, name)?.name ?? name, spec)]),
  };
}
