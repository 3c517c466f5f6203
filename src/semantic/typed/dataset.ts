import type { ColumnType } from '../../sql/catalog.js';
import type { Identifier, Query } from '../../sql/syntax/tree.js';
import type { Expression } from './expression.js';
import type { Grain } from './time.js';

/** Rows that measures aggregate and dimensions describe: a dbt semantic model, a cube, an Ossie dataset, a table. */
export interface Dataset {
  readonly name: string;
  /** Two datasets may read one table. Put a query through `copyTree` for each use. */
  readonly rows:
    | { readonly kind: 'table'; readonly name: readonly Identifier[] }
    | { readonly kind: 'query'; readonly query: Query };
  /** `schema.table`, or null for a query. */
  readonly table: string | null;
  /** Tells its rows apart. Empty if neither the source nor the database declares one. */
  readonly key: readonly Expression[];
  /** dbt's entities are among them. */
  readonly dimensions: readonly Dimension[];
  /** Every join that starts here. One that is declared from its other end is here too, reversed. */
  readonly joins: readonly Join[];
  /** A slowly changing dimension: a join to it also needs `start <= metric_time AND (metric_time < end OR end IS NULL)`. */
  readonly validity: { readonly start: Dimension; readonly end: Dimension } | null;
}

export interface Dimension {
  readonly dataset: Dataset;
  /** Within its dataset. */
  readonly name: string;
  readonly description: string;
  readonly kind: 'categorical' | 'time' | 'entity';
  /** The finest grain of a time dimension, where the source or the column's type gives one. */
  readonly grain: Grain | null;
  /** Known where it is a stored column of a table that the database has. */
  readonly type: ColumnType | null;
  /** Only for a switch, which is the same in every row: what a request can set it to. */
  readonly values?: readonly string[] | undefined;
  /** Throws `ModelError` if its SQL cannot be read. */
  readonly value: Expression;
}

export type Cardinality = 'many_to_one' | 'one_to_one' | 'one_to_many' | 'many_to_many';

export interface Join {
  readonly from: Dataset;
  readonly to: Dataset;
  readonly type: Cardinality;
  /** Over the columns of `from` and `to`, which are never one dataset. dbt's partitions are in it, and in a `path` those may be the first dataset's. Throws `ModelError`. */
  readonly on: Expression;
  /** A relationship's `required_filter`: a condition that a query over this join must have. Throws `ModelError`. */
  readonly filter: Expression | null;
  readonly preferred: boolean;
  /** Tells it from another join of the same two datasets: dbt's entity, or the columns of its many side. */
  readonly label: string;
}

/** One meaning of a dimension's name. */
export interface FoundDimension {
  readonly dimension: Dimension;
  /** The joins that the name itself dictates, from the dataset asked about. Null if a path is still to be found. */
  readonly path: readonly Join[] | null;
  /** Where the name left out its first entity, as MetricFlow allows: the whole name, which its column bears. */
  readonly fullName?: string;
}
