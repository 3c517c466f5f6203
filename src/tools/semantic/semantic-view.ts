import { groupBy, uniqueBy } from '../../common/collections.js';
import { FuzzyIndex } from '../../common/fuzzy/fuzzy-index.js';
import type { Domain } from '../../contract/contract.js';
import { faultsOfExpression } from '../../semantic/advice/sketch.js';
import { MetricGraph } from '../../semantic/graph/metric-graph.js';
import type { Metric, MetricImpact, Relationship, SemanticModel } from '../../semantic/model.js';
import type { Sight } from './sight.js';

/** The part of a semantic model that one caller may see. Each index is built when it is first needed. */
export class SemanticView {
  readonly metrics: readonly Metric[];
  readonly impacts: readonly MetricImpact[];
  readonly relationships: readonly Relationship[];
  readonly domains: readonly Domain[];
  readonly metricsByName: ReadonlyMap<string, Metric>;
  readonly metricsByDomain: ReadonlyMap<string, readonly Metric[]>;
  readonly hasEdges: boolean;
  #graph?: MetricGraph;
  #fuzzy?: FuzzyIndex<Metric>;

  constructor(
    private readonly model: SemanticModel,
    domains: readonly Domain[],
    readonly sight: Sight,
  ) {
    const all = uniqueBy(model.metrics, ({ name }) => name);
    const hidden = hiddenMetrics(all, sight);
    this.metrics = all
      .filter(({ name }) => !hidden.has(name))
      .map((metric) => ({
        ...metric,
        decompositions: metric.decompositions.filter(
          ({ operands }) => !operands.some((name) => hidden.has(name)),
        ),
        drill_by: metric.drill_by.filter(({ column }) => sight.seesColumn(column)),
      }));
    this.impacts = model.metric_impacts.filter(({ from, to }) => !hidden.has(from) && !hidden.has(to));
    this.relationships = model.relationships.filter((join) => sight.seesJoin(join));
    this.metricsByName = new Map(this.metrics.map((metric) => [metric.name, metric]));
    this.metricsByDomain = groupBy(this.metrics, (metric) => metric.domains);
    this.hasEdges =
      this.impacts.length > 0 || this.metrics.some(({ decompositions }) => decompositions.length > 0);

    const withMetrics = new Set(all.flatMap((metric) => metric.domains));
    this.domains = domains.flatMap((domain) => {
      const tables = domain.tables.filter((table) => sight.seesTable(table));
      const isOnlyText = domain.tables.length === 0 && !withMetrics.has(domain.name);
      return isOnlyText || tables.length > 0 || this.metricsByDomain.has(domain.name)
        ? { ...domain, tables }
        : [];
    });
  }

  get graph(): MetricGraph {
    this.#graph ??= new MetricGraph(this.metrics, this.impacts);
    return this.#graph;
  }

  /** Why its `sql_expression` would give a wrong number as it stands. */
  faultsOfExpression(metric: Metric): string[] {
    return faultsOfExpression(metric, this.model);
  }

  similarMetrics(query: string, limit: number): Metric[] {
    this.#fuzzy ??= new FuzzyIndex(this.metrics, ({ name, description, aliases }) =>
      [name, description, ...aliases].join(' '),
    );
    return this.#fuzzy.search(query, limit).map(({ item }) => item);
  }
}

/** A metric that names no table is known only by its operands, and is hidden with them. */
function hiddenMetrics(metrics: readonly Metric[], sight: Sight): Set<string> {
  const hidden = new Set(metrics.filter((metric) => !sight.seesMetric(metric)).map(({ name }) => name));
  const builtOn = groupBy(metrics, ({ source_model, decompositions }) =>
    source_model ? [] : decompositions.flatMap(({ operands }) => operands),
  );
  for (const name of hidden) for (const parent of builtOn.get(name) ?? []) hidden.add(parent.name);
  return hidden;
}
