import type { ExactObject } from '../common/yaml/exact-number.js';
import type { JoinEnd, LoadedModel, Metric } from './model.js';
import { snapshotOf } from './snapshot.js';

/** What an import yielded. The entries have the keys of the yaml format. */
export function reportAsJson({ model, warnings }: LoadedModel): ExactObject {
  const { metrics = [], tables = [], relationships = [], metric_impacts = [] } = snapshotOf(model);
  return { metrics, tables, relationships, warnings, metric_impacts, extras: model.extras };
}

export function reportAsText({ model, warnings }: LoadedModel): string {
  const end = ({ table, columns }: JoinEnd): string => `${table}(${columns.join(', ')})`;
  const sections = {
    Metrics: model.metrics.map(describeMetric),
    Tables: model.tables.map(
      ({ schema, table, columns }) => `${schema}.${table}  columns: ${columns.length}`,
    ),
    Relationships: model.relationships.map(({ from, to, type }) => `${end(from)} -> ${end(to)}  ${type}`),
    Impacts: model.metric_impacts.map(
      ({ from, to, direction, confidence }) => `${from} -> ${to}  ${direction}, ${confidence}`,
    ),
    Warnings: warnings,
  };
  return Object.entries(sections)
    .map(([title, lines]) => [`${title}: ${lines.length}`, ...lines.map((line) => `  ${line}`)].join('\n'))
    .join('\n\n')
    .replace(/(?!\n)\p{Cc}/gu, ' ');
}

function describeMetric({ name, source_model, sql_expression, decompositions }: Metric): string {
  const identities = decompositions.map(
    ({ operator, operands }) => `= ${operator} of ${operands.join(', ')}`,
  );
  const heading = source_model ? `${name}  (${source_model})` : name;
  return [heading, sql_expression.trim().replace(/\s+/g, ' '), ...identities]
    .filter(Boolean)
    .join('\n      ');
}
