import type { Dataset, Dimension, FoundDimension } from './dataset.js';
import type { Expression } from './expression.js';
import type { Grain, Span } from './time.js';

export const PLAIN_AGGREGATES = ['sum', 'count', 'count_distinct', 'avg', 'min', 'max'] as const;

export type Aggregate =
  /** `COUNT(*)` is a `count` of `1`. */
  | { readonly kind: (typeof PLAIN_AGGREGATES)[number]; readonly value: Expression }
  | {
      readonly kind: 'percentile';
      readonly value: Expression;
      readonly fraction: number;
      readonly discrete: boolean;
      readonly approximate: boolean;
    }
  /** Any other aggregate of the engine: `value` is the whole call. */
  | { readonly kind: 'call'; readonly value: Expression };

export interface Measure {
  readonly dataset: Dataset;
  readonly aggregate: Aggregate;
  /** What `metric_time` stands for. It may lie in another dataset. */
  readonly time: FoundDimension | null;
  /** Semi-additive: only the rows at the least or greatest `dimension` count, for each of `per`. */
  readonly snapshot: {
    readonly dimension: FoundDimension;
    readonly choice: 'min' | 'max';
    readonly per: readonly FoundDimension[];
  } | null;
}

interface Common {
  /** A part of a metric that has no name of its own bears that metric's. */
  readonly name: string;
  /** Conditions on the rows of every measure under it; for a conversion, on the base events only. */
  readonly filters: readonly Expression[];
  /** The grain of a `metric_time` that is asked for without one. */
  readonly defaultGrain: Grain | null;
}

export interface SimpleMetric extends Common {
  readonly kind: 'simple';
  readonly measure: Measure;
  readonly fillNullsWith: number | null;
  readonly joinToTimeSpine: boolean;
}

export type Offset =
  /** dbt's `offset_window`: each day of the spine reads the day that is `span` before it. */
  | { readonly kind: 'window'; readonly span: Span }
  /** dbt's `offset_to_grain`. */
  | { readonly kind: 'to-grain'; readonly grain: string }
  /** Cube's `time_shift`: `span`, which may be negative, is added to the time of each row under it, before anything else. */
  | { readonly kind: 'rows'; readonly span: Span };

export interface MetricInput {
  readonly metric: TypedMetric;
  readonly filters: readonly Expression[];
  readonly offset: Offset | null;
}

export interface RatioMetric extends Common {
  readonly kind: 'ratio';
  readonly numerator: MetricInput;
  readonly denominator: MetricInput;
}

export interface DerivedMetric extends Common {
  readonly kind: 'derived';
  /** Its references are all of the kind `input`. */
  readonly expression: Expression;
  readonly inputs: readonly MetricInput[];
}

export interface CumulativeMetric extends Common {
  readonly kind: 'cumulative';
  readonly input: SimpleMetric;
  /** With neither this nor `grainToDate`, all time. */
  readonly window: Span | null;
  readonly grainToDate: string | null;
  /** `end` is Cube's: the window that ends with the period, even if that leaves it empty. */
  readonly periodAggregate: 'first' | 'last' | 'average' | 'end';
}

export interface ConversionMetric extends Common {
  readonly kind: 'conversion';
  readonly base: SimpleMetric;
  readonly conversion: SimpleMetric;
  /** What the two events must share: the entity, then the constant properties. */
  readonly matches: readonly { readonly base: Expression; readonly conversion: Expression }[];
  readonly window: Span | null;
  readonly calculation: 'conversion_rate' | 'conversions';
}

export interface SwitchMetric extends Common {
  readonly kind: 'switch';
  readonly dimension: Dimension;
  /** It is the first of these whose `value` is the dimension's, or is null. */
  readonly cases: readonly { readonly value: string | null; readonly metric: TypedMetric }[];
}

/** Never circular. */
export type TypedMetric =
  SimpleMetric | RatioMetric | DerivedMetric | CumulativeMetric | ConversionMetric | SwitchMetric;

const plain = (metric: TypedMetric): MetricInput => ({ metric, filters: [], offset: null });

export function inputsOf(metric: TypedMetric): readonly MetricInput[] {
  switch (metric.kind) {
    case 'simple':
      return [];
    case 'ratio':
      return [metric.numerator, metric.denominator];
    case 'derived':
      return metric.inputs;
    case 'cumulative':
      return [plain(metric.input)];
    case 'conversion':
      return [plain(metric.base), plain(metric.conversion)];
    case 'switch':
      return metric.cases.map((each) => plain(each.metric));
  }
}
