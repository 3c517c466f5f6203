import type { JsonObject } from '../../common/json.js';
import type { Dialect } from '../../sql/dialect.js';
import { groupBy } from '../collections.js';
import type { Draft } from '../importing/draft.js';
import { type Formula, Untranslatable } from '../importing/formula.js';
import { identityIn } from '../importing/identity.js';
import { byName, mapOf, mapsOf, textOf, textsOf } from '../importing/loose.js';
import type { Metric } from '../model.js';
import { foldName, splitLast } from '../names.js';
import { asTerm, namesIn, partsOf, qualify, replaceNames, tablesIn } from '../sql-text.js';
import { chooseExpression, type Dataset, type Datasets, namedEntries } from './datasets.js';

/** A model's metrics, with datasets, fields and other metrics written out as the tables and columns behind them. */
export function metricsOf(
  model: JsonObject,
  datasets: Datasets,
  dialect: Dialect | null,
  draft: Draft,
): Metric[] {
  const definitions = namedEntries(model, 'metrics', draft);
  const metrics = byName(definitions.toReversed());
  const owners = groupBy(datasets.values(), ({ fields }) => fields.keys());
  const fact = factOf(model, datasets);

  const write = (metric: JsonObject, formula: Formula): string =>
    formula.expand(textOf(metric.name), () => {
      const { sql, isSql } = chooseExpression(metric, dialect);
      if (sql === '') throw new Untranslatable('it has no expression');
      if (!isSql) formula.gaps.add('Its expression is not SQL.');
      // Inside an aggregate a name is a column, even if a metric has it too.
      const mayNameMetrics = !/\b(?:sum|count|avg|min|max|median)\s*\(/i.test(sql);
      const written = replaceNames(sql, (name) => {
        const [field = '', qualifier] = partsOf(name).reverse();
        const other = mayNameMetrics && !qualifier ? metrics.get(field) : undefined;
        if (other && other !== metric) return asTerm(write(other, formula));
        const candidates = qualifier
          ? [datasets.get(foldName(qualifier))]
          : (owners.get(foldName(field)) ?? []);
        const dataset = candidates.length === 1 ? candidates[0] : undefined;
        return dataset && writeField(dataset, name, qualifier !== undefined, formula);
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
          const identity = identityIn(chooseExpression(metric, dialect).sql, (name) =>
            metrics.has(name) ? name : undefined,
          );
          return {
            aliases: textsOf(mapOf(metric.ai_context).synonyms),
            decompositions: identity ? [identity] : [],
          };
        },
      }) ?? [],
  );
}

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
  if (!isQualified && namesIn(sql).some((parts) => foldName(parts.at(-1) ?? '') === field)) return name;
  const table = dataset.table ? splitLast(dataset.table)[1] : dataset.name;
  const own = replaceNames(sql, (inner) =>
    foldName(splitLast(inner)[0]) === foldName(dataset.name) ? splitLast(inner)[1] : inner,
  );
  if (/^\w+$/.test(own) && isQualified) return `${table}.${own}`;
  return asTerm(isQualified || formula.qualified ? qualify(own, table) : own);
}
