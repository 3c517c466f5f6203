import type { ExactObject } from '../common/yaml/exact-number.js';
import type { Definitions } from './definitions.js';

/** What the numbers mean and how the tables join, whichever source it came from. Dates are `YYYY-MM-DD`. */
export interface SemanticModel {
  /** In source order. Of two with one name, the first counts. */
  readonly metrics: readonly Metric[];
  /** In source order. Of two with one name, the last counts. */
  readonly tables: readonly SemanticTable[];
  readonly relationships: readonly Relationship[];
  readonly metric_impacts: readonly MetricImpact[];
  /** The source's other top-level keys, uninterpreted. */
  readonly extras: ExactObject;
  /** What an imported source's metrics compute. In the yaml format, the keys above say it all. */
  readonly definitions: Definitions | null;
}

export interface LoadedModel {
  readonly model: SemanticModel;
  /** What could not be carried over, a sentence each. */
  readonly warnings: readonly string[];
}

export interface Metric {
  readonly name: string;
  readonly description: string;
  readonly sql_expression: string;
  /** The table that it is computed over, usually `schema.table`; `''` if there is none. */
  readonly source_model: string;
  /** Conditions on the rows that it counts. An importer also writes them into `sql_expression`. */
  readonly filters: readonly string[];
  /** The column that `metric_time` stands for: of `source_model`, or `table.column`. */
  readonly time_column: string | null;
  readonly domains: readonly string[];
  readonly tier: readonly string[];
  readonly indicator_kind: string | null;
  readonly business_owner: string | null;
  readonly operational_owner: string | null;
  readonly last_reviewed: string | null;
  readonly decompositions: readonly Decomposition[];
  readonly drill_by: readonly DrillBy[];
  /** Other names that find it. */
  readonly aliases: readonly string[];
  /** The tables that it reads besides `source_model`. */
  readonly other_tables: readonly string[];
  /** What the definition demands and one SQL expression cannot say, such as a rolling window. */
  readonly notes: readonly string[];
  readonly reconcile: Reconcile | null;
  readonly sensitivity: readonly Sensitivity[];
}

export const OPERATORS = ['sum', 'product', 'ratio', 'difference'] as const;
export const CONVENTIONS = ['explicit', 'split_evenly', 'fold_into'] as const;

export type Operator = (typeof OPERATORS)[number];
export type Convention = (typeof CONVENTIONS)[number];

/** The metric equals `operator` applied to the operands, in order. */
export interface Decomposition {
  readonly operator: Operator;
  readonly operands: readonly string[];
  /** The source's default is already applied. */
  readonly convention: Convention | null;
  readonly convention_operand: string | null;
}

export interface DrillBy {
  readonly dimension: string;
  /** `schema.table.column`. */
  readonly column: string;
}

/** How `verify` checks a metric against its decompositions. */
export interface Reconcile {
  /** A query that gives the metric's value. */
  readonly sql: string | null;
  /** A query for each operand, by name. One that is left out falls back on that metric's own `reconcile.sql`. */
  readonly operands: Readonly<Record<string, string>>;
  readonly rel_tol: number | null;
  readonly abs_tol: number | null;
}

/** Whether the metric should move when `shadow.table` is replaced by the rows of `shadow.sql`. */
export interface Sensitivity {
  readonly name: string;
  readonly description: string;
  readonly shadow: { readonly table: string; readonly sql: string };
  readonly expect: 'changes' | 'unchanged';
}

export interface SemanticTable {
  readonly schema: string;
  readonly table: string;
  readonly description: string;
  readonly columns: readonly SemanticColumn[];
}

export interface SemanticColumn {
  readonly name: string;
  readonly type: string;
  readonly description: string;
  /** The SQL of a dimension that is computed, so that the table has no column of this name. */
  readonly expression: string | null;
}

export interface JoinEnd {
  /** Usually `schema.table`. */
  readonly table: string;
  /** Never empty. The columns of the two ends pair by position. */
  readonly columns: readonly string[];
}

export interface Relationship {
  readonly from: JoinEnd;
  readonly to: JoinEnd;
  /** Usually `many_to_one`, `one_to_one`, `one_to_many` or `many_to_many`, and then in lower case. */
  readonly type: string;
  readonly description: string;
  readonly required_filter: string | null;
  readonly preferred: boolean;
}

export interface MetricImpact {
  /** The driver. */
  readonly from: string;
  readonly to: string;
  readonly direction: string;
  readonly confidence: string;
  readonly evidence: string;
  readonly description: string;
  readonly last_reviewed: string | null;
}

export const EMPTY_MODEL: SemanticModel = {
  metrics: [],
  tables: [],
  relationships: [],
  metric_impacts: [],
  extras: {},
  definitions: null,
};
