import { groupBy } from '../../common/collections.js';
import type { CatalogTable, ForeignKey, TableName } from '../../sql/catalog.js';

/** A table, which the reading role may be unable to see. Tables are known here by their OIDs. */
export interface Relation extends TableName {
  readonly id: string;
  readonly visible: boolean;
  readonly parents: readonly string[];
}

export interface DeclaredKey extends Omit<ForeignKey, 'references'> {
  readonly id: string;
  readonly target: string;
}

type References = Pick<CatalogTable, 'foreignKeys' | 'indirectReferences'>;

/** A table shows the rows of its partitions and heirs, so it has their keys, and the keys to them lead to it. */
export function referencesFinder(
  tables: ReadonlyMap<string, Relation>,
  declared: readonly DeclaredKey[],
  hasColumns: (id: string, names: readonly string[]) => boolean,
): (id: string) => References {
  const lineOf = (id: string): string[] => [...(tables.get(id)?.parents ?? []).flatMap(lineOf), id];
  const nameOf = (id: string): TableName[] => {
    const table = tables.get(id);
    return table ? [{ schema: table.schema, name: table.name }] : [];
  };
  const isVisible = (id: string): boolean => Boolean(tables.get(id)?.visible);
  const keysOf = groupBy(
    declared.flatMap((key) => lineOf(key.id).map((id) => ({ ...key, id }))),
    (key) => key.id,
  );
  const targetsOf = (id: string): string[] => (keysOf.get(id) ?? []).flatMap(({ target }) => lineOf(target));

  return (id) => {
    const keys = new Map<string, ForeignKey>();
    const direct = new Set<string>();
    for (const key of keysOf.get(id) ?? []) {
      const { columns, referencedColumns } = key;
      if (!hasColumns(id, columns)) continue;
      const targets = lineOf(key.target).filter((target) => hasColumns(target, referencedColumns));
      for (const target of targets.some(isVisible) ? targets.filter(isVisible) : targets.slice(0, 1)) {
        const identity = JSON.stringify([target, columns, referencedColumns]);
        const twin = keys.get(identity);
        direct.add(target);
        for (const references of nameOf(target))
          keys.set(identity, {
            columns,
            references,
            referencedColumns,
            cascadesOnDelete: twin?.cascadesOnDelete || key.cascadesOnDelete,
            cascadesOnUpdate: twin?.cascadesOnUpdate || key.cascadesOnUpdate,
          });
      }
    }
    const reached = new Set(targetsOf(id));
    for (const each of reached) if (!isVisible(each)) for (const next of targetsOf(each)) reached.add(next);
    const indirectReferences = [...reached]
      .filter((each) => isVisible(each) && !direct.has(each))
      .flatMap(nameOf);
    return { foreignKeys: [...keys.values()], ...(indirectReferences.length > 0 && { indirectReferences }) };
  };
}
