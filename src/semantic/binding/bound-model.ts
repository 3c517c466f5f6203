import { groupBy, uniqueBy } from '../../common/collections.js';
import type { Definitions, MetricDefinition, Sql } from '../definitions.js';
import type { Metric } from '../model.js';
import { foldName, splitLast } from '../names.js';
import { readFragment } from '../sql/fragment.js';
import { orNull } from '../sql/tokens.js';
import type { Dataset } from '../typed/dataset.js';
import type { DimensionName, Expression } from '../typed/expression.js';
import type { TypedMetric } from '../typed/metric.js';
import { ModelError } from '../typed/model-error.js';
import type { TimeSpine } from '../typed/time.js';
import type { NamedDimension, TypedModel } from '../typed/typed-model.js';
import { bindTree } from './bind-expression.js';
import { type BoundJoin, bindJoins } from './bind-joins.js';
import { bindMetric } from './bind-metric.js';
import { bindWhere } from './bind-where.js';
import { BoundDataset } from './bound-dataset.js';
import type { Database } from './database.js';
import { datasetNaming } from './dataset-naming.js';
import { entityNaming } from './entity-naming.js';
import type { Scope } from './meaning.js';
import { checkMetric } from './metric-parts.js';
import type { Found } from './naming.js';
import { once } from './once.js';
import { splitName } from './split-name.js';

const MAX_NESTING = 50;

export class BoundModel implements TypedModel {
  readonly datasets: readonly BoundDataset[];
  readonly timeSpines: readonly TimeSpine[];
  readonly #byName: ReadonlyMap<string, BoundDataset[]>;
  readonly #byTable: ReadonlyMap<string, BoundDataset[]>;
  readonly #definitions: ReadonlyMap<string, MetricDefinition[]>;
  readonly #aliases: ReadonlyMap<string, Pick<Metric, 'name'>[]>;
  readonly #metrics = new Map<MetricDefinition, TypedMetric>();
  readonly #open = new Set<object>();
  readonly #joins = once(() => bindJoins(this));
  readonly #naming = once(() =>
    this.definitions.naming === 'entities' ? entityNaming(this.datasets) : datasetNaming(this),
  );

  constructor(
    readonly definitions: Definitions,
    readonly database: Database,
    aliased: readonly Pick<Metric, 'name' | 'aliases'>[] = [],
  ) {
    this.datasets = uniqueBy(definitions.datasets, ({ name }) => name).map(
      (each) => new BoundDataset(each, this),
    );
    this.#byName = groupBy(this.datasets, ({ name }) => [foldName(name)]);
    this.#byTable = groupBy(this.datasets, ({ table }) =>
      table ? [table, splitLast(table)[1]].map(foldName) : [],
    );
    this.#definitions = groupBy(definitions.metrics, ({ name }) => [foldName(name)]);
    this.#aliases = groupBy(aliased, ({ aliases }) => aliases.map(foldName));
    this.timeSpines = definitions.time_spines.map(({ custom_grains, ...spine }) => ({
      ...spine,
      customGrains: custom_grains,
    }));
  }

  metric(name: string): TypedMetric | null {
    const aliased = this.#aliases.get(foldName(name)) ?? [];
    const definition = this.definitionOf(name) ?? (aliased[0] && this.definitionOf(aliased[0].name));
    if (!definition) return null;
    if (aliased.length > 1 && foldName(definition.name) !== foldName(name))
      throw new ModelError('several metrics have that alias');
    const known = this.#metrics.get(definition);
    if (known) return known;
    const metric = checkMetric(this.nest(definition, definition.name, () => bindMetric(definition, this)));
    this.#metrics.set(definition, metric);
    return metric;
  }

  splitName(written: string): DimensionName {
    return splitName(written, this);
  }

  findDimension(name: string, from: Dataset | null): Found[] {
    return this.#naming().find(name, from as BoundDataset | null);
  }

  dimensionsOf(from: Dataset): NamedDimension[] {
    return this.#naming()
      .list(from as BoundDataset)
      .filter(({ dimension }) => orNull(() => dimension.value));
  }

  parseWhere(text: string, metricNamed = (name: string) => this.requireMetric(name)): Expression {
    return bindWhere(text, this, metricNamed);
  }

  requireMetric(name: string): TypedMetric {
    const metric = this.metric(name);
    if (!metric) throw new ModelError(`it uses "${name}", which is not a metric`);
    return metric;
  }

  /** Where several Ossie models use one name, each has it as `model.name`. */
  definitionOf(name: string, namespace?: string): MetricDefinition | null {
    const scoped = namespace === undefined ? null : this.definitionOf(`${namespace}.${name}`);
    const alike = this.#definitions.get(foldName(name));
    const found = scoped ?? alike?.find((each) => each.name === name) ?? alike?.[0] ?? null;
    return namespace !== undefined && found?.kind === 'formula' && found.scope !== namespace ? null : found;
  }

  /** By their own name, or else by their table's. */
  datasetsNamed(name: string, namespace?: string): BoundDataset[] {
    const within = (datasets: BoundDataset[] = []): BoundDataset[] =>
      datasets.filter(({ definition }) => namespace === undefined || definition.scope === namespace);
    const named = within(
      this.#byName.get(foldName(`${namespace}.${name}`)) ?? this.#byName.get(foldName(name)),
    );
    const exact = named.filter((dataset) => dataset.name === name);
    if (named.length > 0) return exact.length > 0 ? exact : named;
    return within(this.#byTable.get(foldName(name)));
  }

  dataset(name: string, namespace?: string): BoundDataset {
    const [dataset, other] = this.datasetsNamed(name, namespace);
    if (!dataset || other) throw new ModelError(`"${name}" does not name one table of the model`);
    return dataset;
  }

  joinsOf({ name }: BoundDataset): readonly BoundJoin[] {
    return this.#joins().get(name) ?? [];
  }

  bind(sql: Sql, scope: Scope): Expression {
    const { tree, names } = readFragment(sql, this.database.dialect);
    return bindTree(tree, names, scope, this);
  }

  /** Does `work` for a definition, unless that is circular or too deep. */
  nest<T>(definition: object, name: string, work: () => T): T {
    if (this.#open.has(definition)) throw new ModelError(`"${name}" is defined by itself`);
    if (this.#open.size >= MAX_NESTING) throw new ModelError(`its definitions nest over ${MAX_NESTING} deep`);
    this.#open.add(definition);
    try {
      return work();
    } finally {
      this.#open.delete(definition);
    }
  }
}
