import type { JsonObject } from '../../common/json.js';
import type { Dialect } from '../../sql/dialect.js';
import { groupBy } from '../collections.js';
import type { Draft } from '../importing/draft.js';
import { type Formula, Untranslatable } from '../importing/formula.js';
import { identityIn } from '../importing/identity.js';
import { mapOf, mapsOf, textOf, textsOf } from '../importing/loose.js';
import type { Metric } from '../model.js';
import { foldName, splitLast } from '../names.js';
import {
  asTerm,
  isAggregated,
  partsOf,
  plainColumn,
  qualifierOf,
  qualify,
  replaceNames,
  tablesIn,
} from '../sql-text.js';
import { chooseExpression, type Dataset, type Datasets, namedEntries, usesColumn } from './datasets.js';
import { vendorData } from './extensions.js';

const COUNT_OF_DATASET = /\bcount\s*\(\s*([^\s().]+)\.\*\s*\)/gi;

/** A model's metrics, with datasets, fields and other metrics written out as the tables and columns behind them. */
export function metricsOf(
  model: JsonObject,
  datasets: Datasets,
  dialect: Dialect | null,
  draft: Draft,
): Metric[] {
  const definitions = namedEntries(model, 'metrics', draft);
  const metrics = new Map(definitions.toReversed().map((each) => [foldName(textOf(each.name)), each]));
  const owners = groupBy(datasets.values(), ({ fields }) => fields.keys());
  const fact = factOf(model, datasets);

  const modelFilter = filterOf(model);

  /** Some tools qualify a metric with its dataset. */
  const metricNamed = (name: string, from: JsonObject): JsonObject | undefined => {
    const [last = '', qualifier] = partsOf(name).map(foldName).reverse();
    const metric = qualifier === undefined || datasets.has(qualifier) ? metrics.get(last) : undefined;
    return metric === from ? undefined : metric;
  };

  const write = (metric: JsonObject, formula: Formula): string =>
    formula.expand(textOf(metric.name), () => {
      const { sql, isSql } = expressionOf(metric, dialect);
      if (sql === '') throw new Untranslatable('it has no expression');
      if (!isSql) formula.gaps.add('Its expression is not SQL.');
      if (modelFilter) formula.gaps.add(`Its model counts only the rows where ${modelFilter}.`);
      const written = replaceNames(sql, (name, offset) => {
        // Inside an aggregate a name is a column, even if a metric has it too.
        const other = isSql && !isAggregated(sql, offset) && metricNamed(name, metric);
        if (other) return asTerm(write(other, formula));
        const [field = '', qualifier] = partsOf(name).reverse();
        const candidates = qualifier
          ? [datasets.get(foldName(qualifier))]
          : (owners.get(foldName(field)) ?? []);
        const dataset = candidates.length === 1 ? candidates[0] : undefined;
        const column = dataset && writeField(dataset, name, qualifier !== undefined, formula);
        return isSql ? column : name;
      }).replace(COUNT_OF_DATASET, (whole, name: string) => {
        const dataset = datasets.get(foldName(partsOf(name).join('.')));
        if (!dataset) return whole;
        read(dataset, formula);
        return formula.over('COUNT(*)', dataset.table ?? dataset.name);
      });
      if (formula.tables.size === 0 && formula.hints.size === 0 && fact) read(fact, formula);
      return written;
    });

  return definitions.flatMap(
    (metric) =>
      draft.translate({
        name: textOf(metric.name),
        description: textOf(metric.description),
        write: (formula) => write(metric, formula),
        rest: () => {
          const identity = identityIn(
            expressionOf(metric, dialect).sql,
            (name) => (plainColumn(name) && textOf(metricNamed(name, metric)?.name)) || undefined,
          );
          return {
            filters: modelFilter ? [modelFilter] : [],
            aliases: textsOf(mapOf(metric.ai_context).synonyms),
            decompositions: identity ? [identity] : [],
          };
        },
      }) ?? [],
  );
}

/** Databricks writes another metric as `MEASURE(name)`, and Snowflake as `AGG(name)`. */
function expressionOf(metric: JsonObject, dialect: Dialect | null): { sql: string; isSql: boolean } {
  const { sql, isSql } = chooseExpression(metric, dialect);
  return { sql: sql.replace(/\b(?:measure|agg)\(([^()]+)\)/gi, (_call, name: string) => name.trim()), isSql };
}

/** The filter of a Databricks metric view, which holds for each of its metrics. */
const filterOf = (model: JsonObject): string => textOf(mapOf(vendorData(model).DATABRICKS).filter);

/** The one dataset that no relationship leads to, which a metric that names none is computed over. */
function factOf(model: JsonObject, datasets: Datasets): Dataset | undefined {
  const targets = new Set(mapsOf(model.relationships).map(({ to }) => foldName(textOf(to))));
  const roots = [...datasets.values()].filter(({ name }) => !targets.has(foldName(name)));
  return roots.length === 1 ? roots[0] : undefined;
}

function read({ name, table, definition }: Dataset, formula: Formula): void {
  const query = textOf(definition.source);
  for (const each of table ? [table] : tablesIn(query)) formula.tables.add(each);
  if (!table) formula.hints.add(`${name} is this query: ${query}`);
}

function writeField(dataset: Dataset, name: string, isQualified: boolean, formula: Formula): string {
  read(dataset, formula);
  const field = foldName(partsOf(name).at(-1) ?? '');
  const column = splitLast(name)[1];
  const sql = dataset.fields.get(field) ?? column;
  // A bare name that the field's own SQL uses is the stored column.
  if (!isQualified && usesColumn(sql, field)) return name;
  const table = qualifierOf(dataset.table ?? dataset.name);
  const own = replaceNames(sql, (inner) =>
    foldName(splitLast(inner)[0]) === foldName(dataset.name) ? splitLast(inner)[1] : inner,
  );
  if (/^\w+$/.test(own) && isQualified) return `${table}.${own}`;
  return asTerm(isQualified || formula.qualified ? qualify(own, table) : own);
}
