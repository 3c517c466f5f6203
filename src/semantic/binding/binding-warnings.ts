import { groupBy, uniqueBy } from '../../common/collections.js';
import type { Catalog } from '../../sql/catalog.js';
import type { SemanticModel } from '../model.js';
import { tablesIn } from '../sql/nodes.js';
import type { Dataset } from '../typed/dataset.js';
import type { Expression } from '../typed/expression.js';
import { inputsOf, type TypedMetric } from '../typed/metric.js';
import { ModelError } from '../typed/model-error.js';
import { METRIC_TIME } from '../typed/time.js';
import { typeModel } from '../typed/type-model.js';
import type { TypedModel } from '../typed/typed-model.js';
import { Database } from './database.js';
import { expressionsOf, partsOfMetric } from './metric-parts.js';

const MOST_NAMED = 5;

/** A warning for each reason why metrics do not bind against the live database. */
export function bindingWarnings(model: SemanticModel, catalog: Catalog): string[] {
  if (model.metrics.length === 0) return [];
  const check = new BindingCheck(typeModel(model, catalog), new Database(catalog));
  // The importer has warned of these.
  const known = new Set(
    model.definitions?.metrics.filter((each) => 'beyond' in each).map(({ name }) => name),
  );
  const faults = uniqueBy(model.metrics, ({ name }) => name)
    .filter(({ name, sql_expression }) => sql_expression.trim() !== '' && !known.has(name))
    .map(({ name }) => ({ name, reason: check.faultOf(name) }));
  return Array.from(
    groupBy(faults, ({ reason }) => (reason ? [reason] : [])),
    ([reason, metrics]) => {
      const named = metrics.slice(0, MOST_NAMED).map(({ name }) => `"${name}"`);
      const more = metrics.length > MOST_NAMED ? ` and ${metrics.length - MOST_NAMED} more` : '';
      return `The metric${metrics.length > 1 ? 's' : ''} ${named.join(', ')}${more} cannot be compiled: ${reason}.`;
    },
  );
}

/** Looks at what the typed model leaves until a request needs it. */
class BindingCheck {
  constructor(
    private readonly model: TypedModel,
    private readonly database: Database,
  ) {}

  faultOf(name: string): string | null {
    try {
      const metric = this.model.metric(name);
      if (metric) this.#metric(metric, []);
      return null;
    } catch (error) {
      if (error instanceof ModelError) return error.message;
      throw error;
    }
  }

  #metric(metric: TypedMetric, inherited: readonly Expression[]): void {
    const own = expressionsOf(metric);
    for (const expression of own) this.#expression(expression);
    const filters = [...inherited, ...metric.filters];
    if (metric.kind === 'simple') {
      const { dataset, time } = metric.measure;
      this.#dataset(dataset);
      if (time) this.#expression(time.dimension.value);
      for (const filter of filters) this.#dimensions(filter, dataset);
    }
    const filtered = new Map(inputsOf(metric).map((input) => [input.metric, input.filters]));
    if (metric.kind === 'conversion') filtered.delete(metric.conversion);
    for (const part of partsOfMetric(metric)) {
      const added = filtered.get(part);
      this.#metric(part, added ? [...filters, ...added] : []);
    }
  }

  #dimensions({ references }: Expression, from: Dataset): void {
    for (const reference of references.values()) {
      if (reference.kind !== 'dimension' || reference.name === METRIC_TIME) continue;
      const [found] = this.model.findDimension(reference.name, from);
      if (!found)
        throw new ModelError(`its filter names ${reference.name}, which is no dimension of ${from.name}`);
      for (const { on } of found.path ?? []) this.#expression(on);
      this.#expression(found.dimension.value);
    }
  }

  #expression({ tree, references }: Expression): void {
    this.#tables(tablesIn(tree));
    for (const reference of references.values())
      if (reference.kind === 'column') this.#dataset(reference.dataset);
  }

  #dataset({ rows, table }: Dataset): void {
    this.#tables(rows.kind === 'query' ? tablesIn(rows.query) : [table ?? '']);
  }

  #tables(tables: readonly string[]): void {
    const missing = tables.find((table) => !this.database.table(table));
    if (missing !== undefined) throw new ModelError(`the database shows no table ${missing}`);
  }
}
