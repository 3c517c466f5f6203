// A formula is SQL over aggregates and other metrics. Each aggregate becomes a metric of its own, so that each is
// taken over its own dataset's rows.
import { call, column, literal } from '../../sql/syntax/build.js';
import type { Call, Expr } from '../../sql/syntax/tree.js';
import type { DefinitionOf, InputDefinition } from '../definitions.js';
import { foldName } from '../names.js';
import { type Fragment, isAggregate, type Name, readFragment } from '../sql/fragment.js';
import { copyTree } from '../typed/expression.js';
import type { MetricInput, SimpleMetric, TypedMetric } from '../typed/metric.js';
import { ModelError } from '../typed/model-error.js';
import { aggregateOf, datasetOf } from './aggregate-call.js';
import { bindTree, ExpressionBuilder } from './bind-expression.js';
import { bindInput } from './bind-input.js';
import type { BoundModel } from './bound-model.js';
import type { Scope } from './meaning.js';

type Formula = DefinitionOf<'formula'>;

export const scopeOf = ({ datasets, scope }: Formula, model: BoundModel): Scope => ({
  datasets: datasets.map((name) => model.dataset(name)),
  namespace: scope,
});

/** The input or other metric that a name outside any aggregate stands for. */
export function inputNamed(
  { hole, parts, inAggregate, inSubquery }: Name,
  formula: Formula,
  model: BoundModel,
): InputDefinition | null {
  if (inAggregate || (hole ? hole.kind !== 'metric' : inSubquery)) return null;
  const written = hole?.name ?? parts.map(({ name }) => name).join('.');
  const declared = formula.inputs.find(({ alias }) => foldName(alias) === foldName(written));
  if (declared) return declared;
  // Some tools qualify a metric with its dataset.
  const isQualified =
    parts.length === 2 && model.datasetsNamed(parts[0]?.name ?? '', formula.scope).length > 0;
  const other =
    model.definitionOf(written, formula.scope) ??
    (isQualified ? model.definitionOf(parts[1]?.name ?? '', formula.scope) : null);
  return other && (hole || other !== formula) ? { alias: other.name, metric: other.name, filters: [] } : null;
}

export function bindFormula(formula: Formula, model: BoundModel): TypedMetric {
  if (formula.switch) return bindSwitch(formula, formula.switch, model);
  const fragment = readFragment(formula.sql, model.database.dialect);
  const scope = scopeOf(formula, model);
  const filters = formula.filters.map((filter) => model.bind(filter, scope));
  const { tree, dialect } = fragment;
  if (isAggregate(tree, dialect)) return { ...measureOf(tree, fragment, formula, model), filters };

  const builder = new ExpressionBuilder();
  const inputs: MetricInput[] = [];
  const indexes = new Map<string, number>();
  const names = new Map<Expr, Name>(fragment.names.map((name) => [name.node, name]));
  const divisors = new Set<Expr>();
  const identifier = (name: string): Call['name'] => model.database.identifier(name);
  const refer = (node: Expr, key: string, countsFromZero: boolean, make: () => MetricInput): Expr => {
    const index = indexes.get(key) ?? inputs.push(make()) - 1;
    indexes.set(key, index);
    const input = builder.refer({ kind: 'input', index }, column([identifier(`input_${index}`)]));
    const metric = inputs[index]?.metric;
    const isCount = metric?.kind === 'simple' && metric.measure.aggregate.kind.startsWith('count');
    // SQL counts no rows as 0, where a group that one input lacks would give NULL.
    if (!countsFromZero || !isCount || divisors.has(node)) return input;
    return { ...call([], identifier('coalesce'), 0), args: [input, literal('number', '0')] };
  };
  const expression = copyTree(tree, (node) => {
    if (node.kind === 'binary' && node.operator === '/') divisors.add(node.right);
    if (
      node.kind === 'subquery' &&
      fragment.names.some(
        ({ inSubquery, inAggregate, parts }) => inSubquery && !inAggregate && parts.length > 1,
      )
    )
      throw new ModelError('a subquery outside its aggregates reads the rows that they aggregate');
    if (node.kind === 'subquery' && !node.operand) return copyTree(node);
    if (node.kind === 'call' && node.over) throw new ModelError('it holds a window function');
    if (isAggregate(node, dialect))
      return refer(node, `@${node.start}`, true, () => ({
        metric: measureOf(node, fragment, formula, model),
        filters: [],
        offset: null,
      }));
    const name = names.get(node);
    if (!name || name.inSubquery) return undefined;
    const input = inputNamed(name, formula, model);
    const written = name.hole?.name ?? name.parts.map((part) => part.name).join('.');
    if (!input) throw new ModelError(`"${written}" is no metric, and stands outside any aggregate`);
    const isShifted = input.offset !== undefined;
    return refer(node, input.alias, !isShifted && formula.counts_from_zero === true, () =>
      bindInput(input, model),
    );
  });
  if (inputs.length === 0) throw new ModelError('its SQL aggregates nothing');
  return {
    kind: 'derived',
    name: formula.name,
    filters,
    defaultGrain: null,
    expression: builder.build(expression),
    inputs,
  };
}

function bindSwitch(
  formula: Formula,
  { on, cases }: NonNullable<Formula['switch']>,
  model: BoundModel,
): TypedMetric {
  const { tree, references } = model.bind(on, scopeOf(formula, model));
  const subject = tree.kind === 'column' ? references.get(tree) : undefined;
  if (subject?.kind !== 'switch')
    throw new ModelError('its case chooses among measures by a dimension whose type is not switch');
  return {
    kind: 'switch',
    name: formula.name,
    filters: [],
    defaultGrain: null,
    dimension: subject.dimension,
    cases: cases.map(({ value = null, sql }) => ({
      value,
      metric: bindFormula({ ...formula, sql, switch: undefined }, model),
    })),
  };
}

function measureOf(node: Call, fragment: Fragment, formula: Formula, model: BoundModel): SimpleMetric {
  const scope = scopeOf(formula, model);
  const aggregate = aggregateOf(node, (tree) => bindTree(tree, fragment.names, scope, model));
  const dataset = datasetOf(node, aggregate, fragment, formula, scope, model);
  const [time = null, other] = formula.time ? model.findDimension(formula.time, dataset) : [];
  if (formula.time && (!time || other))
    throw new ModelError(`its time column, ${formula.time}, was not found`);
  return {
    kind: 'simple',
    name: formula.name,
    filters: [],
    defaultGrain: null,
    fillNullsWith: null,
    joinToTimeSpine: false,
    measure: { dataset, aggregate, time, snapshot: null },
  };
}
