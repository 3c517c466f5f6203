import type { Dimension, FoundDimension } from '../../semantic/typed/dataset.js';
import type { DimensionName, Expression } from '../../semantic/typed/expression.js';
import type { TypedMetric } from '../../semantic/typed/metric.js';
import type { Grain } from '../../semantic/typed/time.js';
import type { Names } from '../names/names.js';
import type { View } from '../names/view.js';
import type { Range } from '../time/range.js';
import type { Times } from '../time/times.js';
import type { Forms } from '../tree/forms.js';
import type { Steps } from '../tree/steps.js';

/** A dimension by its name or, where the compiler itself groups by one, as it is. */
export interface Group extends DimensionName {
  readonly found?: FoundDimension;
}

/** What is asked of every metric of a request, or of a metric that a filter names. */
export interface Question {
  readonly groups: readonly Group[];
  /** ANDed. */
  readonly where: readonly Expression[];
  readonly range: Range | null;
}

/** What the parts of one compilation share. */
export interface Context {
  readonly view: View;
  readonly names: Names;
  readonly forms: Forms;
  readonly times: Times;
  readonly steps: Steps;
  readonly notes: Set<string>;
  /** That of a `metric_time` that names none. */
  readonly defaultGrain: Grain;
  /** The values of the switches, in the part of the query that is being made. */
  readonly setting: Map<Dimension, string>;
  /** Adds the step once for each key, and returns its name. */
  shared(key: string, add: () => string): string;
  /** A step with the columns `g0`, `g1` and so on, and the metric as `v`. */
  metricBy(metric: TypedMetric, groups: readonly Group[]): string;
}

export const groupKey = (position: number): string => `g${position}`;

const ids = new WeakMap<object, number>();
let lastId = 0;

/** For keys that tell parts of the model apart. */
export function idOf(part: object | null | undefined): number {
  if (!part) return 0;
  const id = ids.get(part) ?? ++lastId;
  ids.set(part, id);
  return id;
}
