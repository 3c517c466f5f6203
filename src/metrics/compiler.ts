import type { Contract } from '../contract/contract.js';
import type { SemanticModel } from '../semantic/model.js';
import type { TypedMetric } from '../semantic/typed/metric.js';
import { ModelError } from '../semantic/typed/model-error.js';
import { typeModel } from '../semantic/typed/type-model.js';
import type { Catalog, TableName } from '../sql/catalog.js';
import { checkLimits } from './limits.js';
import { noSuchDimension, searched, sharedDimensions } from './names/list-dimensions.js';
import { NoSuchDimension } from './names/names.js';
import { Stored } from './names/stored.js';
import { View } from './names/view.js';
import { compileRequest } from './plan/compile-request.js';
import { unsupported } from './refusal.js';
import type {
  CompiledMetrics,
  DimensionsRequest,
  ListedDimension,
  MetricRequest,
  Standpoint,
} from './request.js';
import { timeZoneNamed } from './time/time-zone.js';
import { Times } from './time/times.js';
import { Forms } from './tree/forms.js';

export interface MetricCompilerOptions {
  readonly model: SemanticModel;
  readonly contract: Contract;
}

interface Bound {
  readonly stored: Stored;
  readonly forms: Forms;
  /** Callers who have one standing in the policy have one and the same list of tables. */
  readonly views: WeakMap<readonly TableName[], View>;
}

/** Turns requests into queries, which are still to be guarded. It does no input or output, and throws `MetricRefusal`. */
export class MetricCompiler {
  readonly #bound = new WeakMap<Catalog, Bound>();

  constructor(private readonly options: MetricCompilerOptions) {}

  compile(request: MetricRequest, standpoint: Standpoint): CompiledMetrics {
    checkLimits(request);
    const { view, forms } = this.#open(standpoint);
    const times = new Times(
      forms,
      timeZoneNamed(request.time_zone ?? this.options.contract.semantic.time_zone ?? 'UTC'),
    );
    const metrics = metricsNamed(view, request.metrics);
    return refusingFaults(() => {
      try {
        return compileRequest({ view, forms, times }, request, metrics);
      } catch (error) {
        if (!(error instanceof NoSuchDimension)) throw error;
        throw noSuchDimension(view, error, [...metrics.values()], request.via ?? []);
      }
    });
  }

  /** What all the metrics can be grouped and filtered by. */
  dimensions({ metrics, search, via }: DimensionsRequest, standpoint: Standpoint): ListedDimension[] {
    checkLimits({ metrics, via });
    const { view } = this.#open(standpoint);
    const named = [...metricsNamed(view, metrics).values()];
    const shared = refusingFaults(() => sharedDimensions(view, named, via ?? []));
    return search ? searched(shared, search) : shared;
  }

  #open({ catalog, access }: Standpoint): { view: View; forms: Forms } {
    const bound = this.#bound.get(catalog) ?? {
      stored: new Stored(catalog),
      forms: new Forms(catalog.dialect),
      views: new WeakMap(),
    };
    this.#bound.set(catalog, bound);
    const { model } = this.options;
    const view =
      bound.views.get(access.tables) ?? new View(model, typeModel(model, catalog), bound.stored, access);
    bound.views.set(access.tables, view);
    return { view, forms: bound.forms };
  }
}

const metricsNamed = (view: View, names: readonly string[]): Map<string, TypedMetric> =>
  new Map(names.map((name) => [name.trim(), view.metric(name.trim())]));

function refusingFaults<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof ModelError
      ? unsupported(`The model cannot answer this: ${error.message}.`)
      : error;
  }
}
