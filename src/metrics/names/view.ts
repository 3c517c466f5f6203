import type { Access } from '../../policy/access.js';
import type { Metric, SemanticModel } from '../../semantic/model.js';
import { foldName, splitLast } from '../../semantic/names.js';
import type { TypedMetric } from '../../semantic/typed/metric.js';
import { ModelError } from '../../semantic/typed/model-error.js';
import type { TypedModel } from '../../semantic/typed/typed-model.js';
import { MetricRefusal, unsupported } from '../refusal.js';
import { Masks } from './masks.js';
import { closest, listed } from './offers.js';
import { Paths } from './paths.js';
import type { Stored } from './stored.js';
import { Visibility } from './visibility.js';

/** The model as it is to the callers who have one standing in the policy. It is kept between requests. */
export class View {
  readonly visibility: Visibility;
  readonly masks: Masks;
  #paths: Paths | undefined;

  constructor(
    private readonly declared: SemanticModel,
    readonly model: TypedModel,
    readonly stored: Stored,
    readonly access: Access,
  ) {
    this.visibility = new Visibility(model, stored, access);
    this.masks = new Masks(stored, access);
  }

  get paths(): Paths {
    this.#paths ??= new Paths(this.model.datasets, this.visibility);
    return this.#paths;
  }

  /** One that is hidden is refused just as one that does not exist. */
  metric(name: string): TypedMetric {
    const found = this.find(name);
    if (found instanceof ModelError)
      throw unsupported(`The metric ${name} cannot be compiled: ${found.message}.`);
    if (found) return found;
    const names = this.declared.metrics.map((metric) => metric.name);
    const choices = closest(name, names, (each) => this.find(each) !== null);
    const remedy =
      choices.length > 0 ? `The nearest: ${listed(choices)}.` : 'There are none that you may read.';
    throw new MetricRefusal('unknown-metric', `Unknown metric: ${name}. ${remedy}`, choices);
  }

  find(name: string): TypedMetric | ModelError | null {
    try {
      const metric = this.model.metric(name);
      return metric && this.visibility.seesMetric(metric) ? metric : null;
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      const isNamed = (each: Metric): boolean =>
        [each.name, ...each.aliases].some((known) => foldName(known) === foldName(name));
      const metric = this.declared.metrics.find(isNamed);
      return metric && this.#mayBeTold(metric, error) ? error : null;
    }
  }

  /** A broken metric has no tree to judge, so its words are judged. */
  #mayBeTold(
    { source_model, other_tables, sql_expression, filters }: Metric,
    { message }: ModelError,
  ): boolean {
    const words = new Set(
      foldName([sql_expression, ...filters, message].join(' ')).match(/[\p{L}\p{N}_$]+/gu),
    );
    const isReadable = (written: string): boolean => {
      const [schema, name] = splitLast(foldName(written));
      return this.access.tables.some(
        (table) =>
          foldName(table.name) === name && ['', foldName(table.schema)].includes(splitLast(schema)[1]),
      );
    };
    const hidden = this.model.datasets.filter((dataset) => !this.visibility.seesDataset(dataset));
    return (
      [source_model, ...other_tables].filter(Boolean).every(isReadable) &&
      !hidden.some(({ name }) => words.has(foldName(splitLast(name)[1]))) &&
      !this.access.tables.some((table) =>
        this.access.blockedColumns(table).some((name) => words.has(foldName(name))),
      )
    );
  }
}
