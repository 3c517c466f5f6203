// Takes metrics apart into the aggregates that they are made of, and the arithmetic on those.
import { copyTree, type Expression } from '../../semantic/typed/expression.js';
import type {
  ConversionMetric,
  CumulativeMetric,
  DerivedMetric,
  MetricInput,
  Offset,
  SimpleMetric,
  TypedMetric,
} from '../../semantic/typed/metric.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { METRIC_LIMITS, tooLarge } from '../limits.js';
import { anyOf, call, isNotNull, number, when } from '../tree/nodes.js';
import { conjuncts } from './conjuncts.js';
import { type Context, idOf, type Question } from './context.js';
import { caseOf } from './switches.js';

interface Setting {
  /** Those of the request and of the metrics above. */
  readonly filters: readonly Expression[];
  /** The outermost first. */
  readonly offsets: readonly Offset[];
}

/** One measure, as one metric of the request needs it. */
export interface Leaf extends Setting {
  readonly metric: SimpleMetric;
  readonly cumulative: CumulativeMetric | null;
  /** `metric` is this one's conversion event, which is credited to its base event. */
  readonly conversion: ConversionMetric | null;
  readonly column: string;
  /** A column that is NULL for a group in which it has no rows. */
  presence: string | null;
}

/** A metric's value, once the leaves are combined. */
export interface Value {
  readonly leaves: readonly Leaf[];
  /** It is NULL for a group that none of its leaves has. */
  readonly isStrict: boolean;
  sql(column: (name: string) => Expr): Expr;
}

export class Leaves {
  readonly #leaves = new Map<string, Leaf>();
  #visits = 0;

  constructor(
    private readonly context: Context,
    private readonly question: Question,
  ) {}

  get all(): Leaf[] {
    return [...this.#leaves.values()];
  }

  expand(metric: TypedMetric, above: Setting = { filters: this.question.where, offsets: [] }): Value {
    if (++this.#visits > METRIC_LIMITS.parts)
      throw tooLarge(`The request's metrics are made of more than ${METRIC_LIMITS.parts} others.`);
    if (metric.kind === 'simple') return this.#leaf(metric, above, null, null);
    const setting = { ...above, filters: [...above.filters, ...metric.filters.flatMap(conjuncts)] };
    const input = ({ metric: inner, filters, offset }: MetricInput): Value =>
      this.expand(inner, {
        filters: [...setting.filters, ...filters.flatMap(conjuncts)],
        offsets: offset ? [...setting.offsets, offset] : setting.offsets,
      });
    switch (metric.kind) {
      case 'cumulative':
        return this.#leaf(metric.input, setting, metric, null);
      case 'ratio':
        return this.#ratio(input(metric.numerator), input(metric.denominator));
      case 'derived':
        return this.#derived(metric, metric.inputs.map(input));
      case 'switch':
        return this.expand(caseOf(metric, this.context.setting), setting);
      case 'conversion': {
        const base = this.#leaf(metric.base, setting, null, null);
        const credited = this.#leaf(metric.conversion, setting, null, metric);
        if (metric.calculation === 'conversion_rate') return this.#ratio(credited, base);
        return this.#computed([base, credited], credited.isStrict, credited.sql);
      }
    }
  }

  #leaf(
    metric: SimpleMetric,
    setting: Setting,
    cumulative: Leaf['cumulative'],
    conversion: Leaf['conversion'],
  ): Value {
    const key = [
      [metric, cumulative, conversion].map(idOf),
      setting.filters.map(idOf),
      setting.offsets.map(idOf),
    ].join(' ');
    const column = `v${this.#leaves.size}`;
    const leaf = this.#leaves.get(key) ?? {
      ...setting,
      metric,
      cumulative,
      conversion,
      column,
      presence: null,
    };
    this.#leaves.set(key, leaf);
    const fill = metric.fillNullsWith;
    return {
      leaves: [leaf],
      isStrict: fill === null,
      sql: (read) => (fill === null ? read(leaf.column) : call('coalesce', read(leaf.column), number(fill))),
    };
  }

  #ratio(numerator: Value, denominator: Value): Value {
    const { forms } = this.context;
    return this.#computed([numerator, denominator], numerator.isStrict || denominator.isStrict, (read) =>
      forms.quotient(numerator.sql(read), denominator.sql(read), forms.answers.double),
    );
  }

  #derived({ expression: { tree, references } }: DerivedMetric, inputs: readonly Value[]): Value {
    const positionOf = (node: Expr): number => {
      const reference = node.kind === 'column' && references.get(node);
      return reference && reference.kind === 'input' ? reference.index : -1;
    };
    const isStrict = (node: Expr): boolean => {
      if (node.kind === 'binary')
        return /^[-+*/]$/.test(node.operator) && (isStrict(node.left) || isStrict(node.right));
      return node.kind === 'cast' ? isStrict(node.operand) : inputs[positionOf(node)]?.isStrict === true;
    };
    return this.#computed(inputs, isStrict(tree), (read) => {
      const values = inputs.map((input) => input.sql(read));
      const written = (root: Expr): Expr =>
        copyTree(root, (node) =>
          node.kind === 'binary' && node.operator === '/'
            ? this.context.forms.quotient(written(node.left), written(node.right))
            : values[positionOf(node)],
        );
      return written(tree);
    });
  }

  /** A metric has no value for a group that only other metrics have, whatever its SQL makes of NULLs. */
  #computed(inputs: readonly Value[], isStrict: boolean, sql: Value['sql']): Value {
    const leaves = [...new Set(inputs.flatMap((input) => input.leaves))];
    if (isStrict || this.question.groups.length === 0) return { leaves, isStrict: true, sql };
    for (const leaf of leaves) leaf.presence = `has_${leaf.column}`;
    const exists = (read: (name: string) => Expr): Expr =>
      anyOf(leaves.map(({ presence }) => isNotNull(read(presence ?? ''))));
    return {
      leaves,
      isStrict: true,
      sql: (read) =>
        leaves.length < this.#leaves.size && leaves.length > 0 ? when(exists(read), sql(read)) : sql(read),
    };
  }
}
