import { whenSet } from '../common/collections.js';
import type { Json, JsonObject } from '../common/json.js';
import type { ExactObject } from '../common/yaml/exact-number.js';
import type { Decomposition, Metric, SemanticModel } from './model.js';
import { writeJoinEnd } from './names.js';

/** Where a frozen model keeps what it imported. */
export const DEFINITIONS_KEY = 'countersign_definitions';

/**
 * The model in the yaml format, as a frozen contract holds it. A key that agentic-data-contracts lacks is
 * written only when it is set, so that a model without any has the digest that it has there.
 */
export function snapshotOf(model: SemanticModel): ExactObject {
  return {
    ...model.extras,
    tables: model.tables.map(({ schema, table, description, columns }) => ({
      schema,
      table,
      ...whenSet({ description }),
      columns: columns.map(({ expression, ...column }) => ({ ...column, ...whenSet({ expression }) })),
    })),
    metrics: model.metrics.map(writeMetric),
    relationships: model.relationships.map((join) => ({
      ...join,
      from: writeJoinEnd(join.from),
      to: writeJoinEnd(join.to),
    })),
    metric_impacts: model.metric_impacts.map((impact) => ({ ...impact })),
    ...(model.definitions && { [DEFINITIONS_KEY]: model.definitions as JsonObject }),
  };
}

function writeMetric(metric: Metric): JsonObject {
  const {
    decompositions,
    drill_by,
    aliases,
    other_tables,
    notes,
    reconcile,
    sensitivity,
    time_column,
    ...always
  } = metric;
  return {
    ...always,
    ...whenSet<Json>({
      decompositions: decompositions.map(writeDecomposition),
      drill_by: drill_by.map((drill) => ({ ...drill })),
      time_column,
      aliases,
      other_tables,
      notes,
      reconcile: reconcile && whenSet<Json>({ ...reconcile }),
      sensitivity: sensitivity.map((property) => ({ ...property })),
    }),
  };
}

export const writeDecomposition = (decomposition: Decomposition): JsonObject =>
  whenSet<Json>({ ...decomposition });
