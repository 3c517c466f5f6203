import type { Access } from '../policy/access.js';
import type { Catalog } from '../sql/catalog.js';
import type { Query } from '../sql/syntax/tree.js';

/** As dbt's MCP server sends one. The grain may be in capitals. */
export interface GroupByItem {
  readonly name: string;
  readonly type?: string | null | undefined;
  readonly grain?: string | null | undefined;
  readonly date_part?: string | null | undefined;
}

export interface OrderByItem {
  readonly name: string;
  readonly descending?: boolean | null | undefined;
}

/** Both ends are inclusive. One that is left out is open. */
export interface TimeRange {
  readonly start?: string | null | undefined;
  readonly end?: string | null | undefined;
}

export interface MetricRequest {
  readonly metrics: readonly string[];
  readonly group_by?: readonly (string | GroupByItem)[] | null | undefined;
  readonly where?: string | null | undefined;
  readonly time_range?: TimeRange | null | undefined;
  /** The range is not widened, so a group may hold only part of its period. */
  readonly exact_range?: boolean | undefined;
  readonly order_by?: readonly (string | OrderByItem)[] | null | undefined;
  readonly limit?: number | null | undefined;
  readonly via?: readonly string[] | null | undefined;
  readonly time_zone?: string | null | undefined;
  /** With no metrics: only the least and the greatest value of each of `group_by`. */
  readonly min_max_only?: boolean | null | undefined;
}

/** One state of the database, and what the caller may see of it. */
export interface Standpoint {
  readonly catalog: Catalog;
  readonly access: Access;
}

export interface CompiledMetrics {
  readonly query: Query;
  /** The query's columns, by their whole names: an engine may cut a long one. */
  readonly columns: readonly { readonly name: string; readonly kind: 'dimension' | 'metric' }[];
  readonly timeZone: string;
  /** Widened to whole periods. */
  readonly timeRange: { readonly start: string | null; readonly end: string | null } | null;
  /** What the caller should know to read the numbers, such as the join paths taken. */
  readonly notes: readonly string[];
}

export interface DimensionsRequest {
  readonly metrics: readonly string[];
  readonly search?: string | null | undefined;
  readonly via?: readonly string[] | null | undefined;
}

export interface ListedDimension {
  readonly name: string;
  readonly type: 'categorical' | 'time' | 'entity';
  readonly description: string;
  readonly grains?: readonly string[];
  /** Where several join paths lead to it: the `via` that chooses each. */
  readonly via?: readonly string[];
}
