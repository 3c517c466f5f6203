import { groupBy } from '../../common/collections.js';
import type { Access } from '../../policy/access.js';
import type { Metric, SemanticModel } from '../../semantic/model.js';
import { foldName, splitLast } from '../../semantic/names.js';
import type { TypedMetric } from '../../semantic/typed/metric.js';
import { ModelError } from '../../semantic/typed/model-error.js';
import type { TypedModel } from '../../semantic/typed/typed-model.js';
import { fullName } from '../../sql/catalog.js';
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
  #byName: ReadonlyMap<string, Metric[]> | undefined;
  #words: { readable: Set<string>; hidden: Set<string> } | undefined;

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
      this.#byName ??= groupBy(this.declared.metrics, (each) => [each.name, ...each.aliases].map(foldName));
      const [metric] = this.#byName.get(foldName(name)) ?? [];
      return metric && this.#mayBeTold(metric, error) ? error : null;
    }
  }

  /** A broken metric has no tree to judge, so its words are judged. */
  #mayBeTold(metric: Metric, { message }: ModelError): boolean {
    const { access, model, visibility } = this;
    this.#words ??= {
      readable: new Set(access.tables.flatMap((table) => [table.name, fullName(table)].map(foldName))),
      hidden: new Set(
        [
          ...model.datasets.flatMap((each) => (visibility.seesDataset(each) ? [] : splitLast(each.name)[1])),
          ...access.tables.flatMap((table) => access.blockedColumns(table)),
        ].map(foldName),
      ),
    };
    const { readable, hidden } = this.#words;
    const tables = [metric.source_model, ...metric.other_tables].filter(Boolean);
    const words = foldName([metric.sql_expression, ...metric.filters, message].join(' ')).match(
      /[\p{L}\p{N}_$]+/gu,
    );
    return tables.every((table) => readable.has(foldName(table))) && !words?.some((word) => hidden.has(word));
  }
}
