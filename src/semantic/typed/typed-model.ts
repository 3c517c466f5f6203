import type { Dataset, FoundDimension } from './dataset.js';
import type { DimensionName, Expression } from './expression.js';
import type { TypedMetric } from './metric.js';
import type { TimeSpine } from './time.js';

export interface NamedDimension extends FoundDimension {
  /** As a request names it. */
  readonly name: string;
}

/** A semantic model with its SQL parsed and bound, for one database. Each part is built when first used, and kept. */
export interface TypedModel {
  readonly datasets: readonly Dataset[];
  readonly timeSpines: readonly TimeSpine[];
  /** By its name or an alias, in any case. Null if there is none; throws `ModelError` if it cannot be compiled. */
  metric(name: string): TypedMetric | null;
  /** Takes off a grain or a date part: `metric_time__month`, `booking__ds__extract_dow`, `orders.created_at.month`. */
  splitName(written: string): DimensionName;
  /**
   * What a name without its suffix can mean for the rows of `from`: nothing, one thing, or several if it is
   * ambiguous. With no `from`, every dimension that it can mean. `metric_time` is not one: see `Measure.time`.
   */
  findDimension(name: string, from: Dataset | null): readonly FoundDimension[];
  /** What the rows of `from` can be grouped by. One with no `path` is connected, but perhaps by no usable path. */
  dimensionsOf(from: Dataset): readonly NamedDimension[];
  /**
   * A request's `where`, with names bare or in dbt's braces. Each is a reference of the kind `dimension` or
   * `metric`. Throws `ModelError` if it does not parse, or holds a subquery. `metricNamed` finds those of `Metric()`.
   */
  parseWhere(text: string, metricNamed?: (name: string) => TypedMetric): Expression;
}
