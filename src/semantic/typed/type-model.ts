import type { Catalog } from '../../sql/catalog.js';
import { BoundModel } from '../binding/bound-model.js';
import { Database } from '../binding/database.js';
import type { SemanticModel } from '../model.js';
import { definitionsOfYaml } from '../yaml/yaml-definitions.js';
import type { TypedModel } from './typed-model.js';

const bound = new WeakMap<Catalog, WeakMap<SemanticModel, TypedModel>>();

/** The same object for the same model and catalog. */
export function typeModel(model: SemanticModel, catalog: Catalog): TypedModel {
  const models = bound.get(catalog) ?? new WeakMap<SemanticModel, TypedModel>();
  const typed =
    models.get(model) ??
    new BoundModel(
      model.definitions ?? definitionsOfYaml(model, catalog),
      new Database(catalog),
      model.metrics,
    );
  bound.set(catalog, models.set(model, typed));
  return typed;
}
