import type { Access } from '../../policy/access.js';
import type { Dataset, FoundDimension, Join } from '../../semantic/typed/dataset.js';
import type { Expression, Reference } from '../../semantic/typed/expression.js';
import { inputsOf, type TypedMetric } from '../../semantic/typed/metric.js';
import { ModelError } from '../../semantic/typed/model-error.js';
import { METRIC_TIME } from '../../semantic/typed/time.js';
import type { TypedModel } from '../../semantic/typed/typed-model.js';
import { measuresOf } from '../plan/metric-parts.js';
import type { Reading, Stored } from './stored.js';

/** Which parts of a model read only what one caller may. To that caller, the rest do not exist. */
export class Visibility {
  readonly #seen = new WeakMap<object, boolean>();

  constructor(
    private readonly model: TypedModel,
    private readonly stored: Stored,
    private readonly access: Access,
  ) {}

  seesDataset(dataset: Dataset): boolean {
    return this.#remembered(dataset, () => this.#seesReading(this.stored.ofDataset(dataset)));
  }

  seesDimension({ dimension, path }: FoundDimension): boolean {
    const isOpen = (): boolean => this.seesDataset(dimension.dataset) && this.sees(dimension.value);
    return this.#remembered(dimension, isOpen) && (path ?? []).every((join) => this.seesJoin(join));
  }

  seesJoin(join: Join): boolean {
    return this.#remembered(join, () => {
      const { validity } = join.to;
      const reads = [join.on, join.filter, validity?.start.value, validity?.end.value];
      return (
        this.seesDataset(join.from) &&
        this.seesDataset(join.to) &&
        reads.every((each) => !each || this.sees(each))
      );
    });
  }

  seesMetric(metric: TypedMetric): boolean {
    return this.#remembered(metric, () => {
      const inputs = inputsOf(metric);
      const filters = [...metric.filters, ...inputs.flatMap((input) => input.filters)];
      return (
        inputs.every((input) => this.seesMetric(input.metric)) &&
        this.#seesOwnParts(metric) &&
        filters.every((filter) => this.#seesFilter(filter, metric))
      );
    });
  }

  sees({ tree, references }: Expression): boolean {
    return (
      this.#seesReading(this.stored.ofTree(tree)) &&
      [...references.values()].every((reference) => this.#seesReference(reference))
    );
  }

  #seesOwnParts(metric: TypedMetric): boolean {
    if (metric.kind === 'derived') return this.sees(metric.expression);
    if (metric.kind === 'conversion')
      return metric.matches.every(({ base, conversion }) => this.sees(base) && this.sees(conversion));
    if (metric.kind !== 'simple') return true;
    const { dataset, aggregate, snapshot } = metric.measure;
    const dimensions = snapshot ? [snapshot.dimension, ...snapshot.per] : [];
    return (
      this.seesDataset(dataset) &&
      this.sees(aggregate.value) &&
      dimensions.every((each) => this.seesDimension(each))
    );
  }

  #seesFilter(filter: Expression, metric: TypedMetric): boolean {
    const seesName = (name: string): boolean =>
      measuresOf(metric).every(({ dataset, time }) => {
        const meanings =
          name === METRIC_TIME ? (time ? [time] : []) : this.model.findDimension(name, dataset);
        return meanings.length === 0 || meanings.some((found) => this.seesDimension(found));
      });
    return (
      this.sees(filter) &&
      [...filter.references.values()].every((each) => each.kind !== 'dimension' || seesName(each.name))
    );
  }

  #seesReference(reference: Reference): boolean {
    if (reference.kind === 'metric' || reference.kind === 'per-row') return this.seesMetric(reference.metric);
    if (reference.kind !== 'column') return true;
    const { dataset, column } = reference;
    return (
      this.seesDataset(dataset) &&
      !this.stored
        .ofDataset(dataset)
        .tables.some((table) => table && this.access.isBlocked(table, column.name))
    );
  }

  #seesReading({ tables, names, hasStar }: Reading): boolean {
    return tables.every(
      (table) =>
        table !== null &&
        this.access.canRead(table) &&
        !this.access.blockedColumns(table).some((name) => hasStar || names.has(name.toLowerCase())),
    );
  }

  /** What cannot be read is hidden, and so is a part that is met again while it is being judged. */
  #remembered(part: object, judge: () => boolean): boolean {
    const known = this.#seen.get(part);
    if (known !== undefined) return known;
    this.#seen.set(part, false);
    try {
      this.#seen.set(part, judge());
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
    }
    return this.#seen.get(part) === true;
  }
}
