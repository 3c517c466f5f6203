import type { Identifier } from '../../sql/syntax/tree.js';
import { foldName } from '../names.js';
import { type Name, textFor } from '../sql/fragment.js';
import { mentionsIn } from '../sql/mentions.js';
import type { DimensionName } from '../typed/expression.js';
import { ModelError } from '../typed/model-error.js';
import type { BoundDataset } from './bound-dataset.js';
import type { BoundDimension } from './bound-dimension.js';
import type { BoundModel } from './bound-model.js';

/** Where a piece of SQL stands. */
export interface Scope {
  /** Whose a bare column is: the first of these that has it. */
  readonly datasets: readonly BoundDataset[];
  /** It defines a dimension or a key, so a name in it is a stored column before it is a dimension. */
  readonly ofColumns?: boolean;
  /** The Ossie model whose datasets it can name. */
  readonly namespace?: string | undefined;
}

export type Meaning =
  /** The parts after the first are fields of a struct. */
  | { readonly kind: 'column'; readonly dataset: BoundDataset; readonly parts: readonly Identifier[] }
  /** Any row, as in `COUNT(orders.*)`. */
  | { readonly kind: 'row'; readonly dataset: BoundDataset }
  /** A dimension that is known already, and is written out in its place. */
  | { readonly kind: 'value'; readonly dimension: BoundDimension }
  | ({ readonly kind: 'dimension' } & DimensionName)
  | { readonly kind: 'metric'; readonly name: string; readonly by: readonly string[] };

/** What a name stands for in the rows of `scope`. Null if it belongs to a subquery. Throws `ModelError`. */
export function meaningOf(name: Name, scope: Scope, model: BoundModel): Meaning | null {
  const { hole, parts, inSubquery } = name;
  const namespace = scope.namespace ?? scope.datasets[0]?.definition.scope;
  if (hole?.kind === 'rows') {
    const dataset = model.dataset(hole.name, namespace);
    return parts.length > 0 ? { kind: 'column', dataset, parts } : { kind: 'row', dataset };
  }
  if (hole && parts.length > 0) throw new ModelError(`"${hole.name}" has no part "${parts[0]?.name}"`);
  if (hole?.kind === 'metric') return hole;
  if (hole) return dimensionMeaning(hole, model);

  for (let length = Math.min(3, parts.length - 1); length > 0; length--) {
    const qualifier = parts
      .slice(0, length)
      .slice(-2)
      .map((part) => part.name)
      .join('.');
    const named = model.datasetsNamed(qualifier, namespace);
    const dataset = named.length > 1 ? named.find((each) => scope.datasets.includes(each)) : named[0];
    if (dataset) return inDataset(dataset, parts.slice(length), scope, true);
  }
  if (inSubquery) return null;
  const first = parts[0]?.name ?? '';
  // MetricFlow applies a filter to columns that bear the dimensions' names.
  const isDunder = model.definitions.naming === 'entities' && !scope.ofColumns && parts.length === 1;
  if (
    isDunder &&
    (scope.datasets.length === 0 || (first.includes('__') && !scope.datasets[0]?.column(first)))
  )
    return { kind: 'dimension', ...model.splitName(first) };
  return inDataset(ownerOf(first, scope, namespace, model), parts, scope, false);
}

function dimensionMeaning({ name, grain, part }: DimensionName, model: BoundModel): Meaning {
  const split = model.splitName(name);
  const use = { name: split.name, grain: grain ?? split.grain, part: part ?? split.part };
  const isPlain = model.definitions.naming === 'datasets' && !use.grain && !use.part;
  const [only, other] =
    isPlain && use.name.split('.').length === 2 ? model.findDimension(use.name, null) : [];
  return only && !other ? { kind: 'value', dimension: only.dimension } : { kind: 'dimension', ...use };
}

function ownerOf(
  column: string,
  scope: Scope,
  namespace: string | undefined,
  model: BoundModel,
): BoundDataset {
  const has = (dataset: BoundDataset): boolean =>
    Boolean(dataset.column(column) ?? (dataset.definition.open && dataset.dimension(column)));
  const [home] = scope.datasets;
  const isSearched = namespace !== undefined && !scope.ofColumns;
  // With its columns unknown, only a model that lists its fields can show a name to be another dataset's.
  if (home && (has(home) || (!home.columns && !isSearched))) return home;
  const others = isSearched
    ? model.datasets.filter((each) => each.definition.scope === namespace)
    : scope.datasets;
  const owners = others.filter(has);
  if (owners.length > 1)
    throw new ModelError(`"${column}" could be a column of ${owners.map(({ name }) => name).join(' or ')}`);
  const owner = owners[0] ?? home;
  if (!owner) throw new ModelError(`nothing says which table has "${column}"`);
  return owner;
}

function inDataset(
  dataset: BoundDataset,
  parts: readonly Identifier[],
  scope: Scope,
  isQualified: boolean,
): Meaning {
  const column: Meaning = { kind: 'column', dataset, parts };
  const name = parts[0]?.name ?? '';
  const dimension = dataset.definition.open && parts.length === 1 && dataset.dimension(name);
  if (!dimension) return column;
  const sql = textFor(dimension.definition.sql, dataset.model.database.dialect);
  const isSame = (other: string | null | undefined): boolean => foldName(other ?? '') === foldName(name);
  if (isSame(dimension.column)) return column;
  const isOwnDefinition = scope.ofColumns && dataset === scope.datasets[0];
  if (isOwnDefinition && dataset.column(name)) return column;
  // A field can be computed from the stored column of its own name.
  const isStored =
    (isOwnDefinition || !isQualified) && mentionsIn(sql).names.some((each) => isSame(each.at(-1)));
  return isStored || (isOwnDefinition && !dataset.columns && dimension.column)
    ? column
    : { kind: 'value', dimension };
}
