import { groupBy, unique, uniqueBy } from '../../common/collections.js';
import { type Catalog, fullName } from '../../sql/catalog.js';
import { quoteName } from '../../sql/print/quote.js';
import { Database } from '../binding/database.js';
import type { DatasetDefinition, Definitions, JoinDefinition, MetricDefinition } from '../definitions.js';
import { cardinalityOf, joinKey, labelOf } from '../joins.js';
import type { Metric, SemanticModel } from '../model.js';
import { foldName, splitLast } from '../names.js';

/** The yaml format names tables and columns, which only the database can tell apart: `orders` from `public.orders`. */
export function definitionsOfYaml(model: SemanticModel, catalog: Catalog): Definitions {
  const database = new Database(catalog);
  const quoted = (column: string): string => quoteName(column, catalog.dialect);
  const resolved = new Map<string, string>();
  const tableOf = (written: string): string => {
    const stored = resolved.has(written) ? null : database.table(written);
    const table = resolved.get(written) ?? (stored ? fullName(stored) : database.missing(written));
    resolved.set(written, table);
    return table;
  };
  const relationships = model.relationships.map((join) => ({
    ...join,
    from: { ...join.from, table: tableOf(join.from.table) },
    to: { ...join.to, table: tableOf(join.to.table) },
  }));
  const described = new Map(model.tables.map((each) => [tableOf(`${each.schema}.${each.table}`), each]));
  const tablesOf = ({ source_model, other_tables }: Metric): string[] =>
    [source_model, ...other_tables].filter(Boolean).map(tableOf);
  const tables = unique([...model.metrics.flatMap(tablesOf), ...resolved.values()]);
  const alike = groupBy(tables, (table) => [foldName(splitLast(table)[1])]);
  const nameOf = (table: string): string =>
    alike.get(foldName(splitLast(table)[1]))?.length === 1 ? splitLast(table)[1] : table;

  const timeOf = ({ time_column, source_model }: Metric): string | undefined => {
    const [table, column] = splitLast(time_column ?? '');
    const owner = table || source_model;
    const isNamed = alike.get(foldName(owner))?.length === 1;
    return time_column ? `${isNamed ? owner : nameOf(tableOf(owner))}.${column}` : undefined;
  };
  const times = new Set(model.metrics.map((metric) => foldName(timeOf(metric) ?? '')));

  const oneEnds = groupBy(
    relationships.flatMap(({ from, to, type }) => [
      ...(type.startsWith('one_') ? [from] : []),
      ...(type.endsWith('_one') ? [to] : []),
    ]),
    ({ table }) => [table],
  );

  const datasetOf = (table: string): DatasetDefinition => {
    const name = nameOf(table);
    const stored = database.table(table);
    const isTime = (column: string): boolean => times.has(foldName(`${name}.${column}`));
    const declared = (described.get(table)?.columns ?? []).map((column) => ({
      name: column.name,
      sql: column.expression ?? quoted(column.name),
      description: column.description,
      ...((isTime(column.name) || /^(?:date|timestamp)/i.test(column.type)) && { kind: 'time' as const }),
    }));
    const timed = (stored?.columns ?? [])
      .filter((column) => isTime(column.name))
      .map(({ name }) => ({ name, sql: quoted(name), kind: 'time' as const }));
    // Rows whose key is NULL could not be told apart. A view does not say whether it has any.
    const isFilled = (key: string): boolean =>
      stored?.kind === 'view' ||
      !stored?.columns.find((each) => foldName(each.name) === foldName(key))?.nullable;
    const key = oneEnds.get(table)?.find(({ columns }) => columns.every(isFilled))?.columns ?? [];
    const dimensions = uniqueBy([...declared, ...timed], (each) => foldName(each.name));
    const whole = stored ? database.spelledOut(stored) : table;
    return { name, table: whole, open: true, key: key.map(quoted), dimensions };
  };

  const repeats = groupBy(relationships, ({ from, to }) => [joinKey(from, to)]);
  const joins = [...repeats.values()].flatMap((same): JoinDefinition[] =>
    same.slice(0, 1).map((join) => ({
      from: nameOf(join.from.table),
      to: nameOf(join.to.table),
      type: cardinalityOf(join.type),
      on: join.from.columns.map((column, index) => [quoted(column), quoted(join.to.columns[index] ?? '')]),
      label: labelOf(join),
      preferred: same.some(({ preferred }) => preferred),
      filter: same.find(({ required_filter }) => required_filter)?.required_filter ?? undefined,
    })),
  );

  const metricOf = (metric: Metric): MetricDefinition => {
    const { name, sql_expression: sql, filters, notes } = metric;
    if (sql.trim() === '') return { kind: 'unsupported', name, reason: 'it has no sql_expression' };
    if (notes.length > 0)
      return {
        kind: 'unsupported',
        name,
        reason: `its notes say what its SQL does not: ${notes.join(' ').replace(/\.$/, '')}`,
      };
    const datasets = tablesOf(metric).map(nameOf);
    return {
      kind: 'formula',
      name,
      sql,
      filters: [...filters],
      inputs: [],
      datasets,
      rooted: true,
      time: timeOf(metric),
    };
  };

  return {
    naming: 'datasets',
    datasets: tables.map(datasetOf),
    joins,
    metrics: model.metrics.map(metricOf),
    views: [],
    time_spines: [],
  };
}
