import type { Json, JsonObject } from '../../common/json.js';
import { type Formula, Untranslatable } from '../importing/formula.js';
import { isMap, itemsOf, textOf } from '../importing/loose.js';
import { asTerm, qualifierOf, qualify, tidy } from '../sql-text.js';
import { type DbtModel, type DbtProject, expressionOf } from './project.js';

const GRAIN = /^(?:(?:nano|micro|milli)?second|minute|hour|day|week|month|quarter|year)$/i;

/** The rows that a filter is applied to. */
export interface Rows {
  readonly project: DbtProject;
  readonly formula: Formula;
  readonly model: DbtModel;
  readonly timeDimension: string;
  /** Writes another metric, for a filter that tests one. */
  writeMetric(name: string, formula: Formula): string;
}

/** The Jinja templates of a filter, in any of the forms that dbt has written. */
export function templatesOf(filter: Json | undefined): string[] {
  return itemsOf(filter)
    .flatMap((each) =>
      isMap(each) ? templatesOf(each.where_filters ?? each.where_sql_template) : textOf(each),
    )
    .filter(Boolean);
}

export function columnSql(element: JsonObject, { table }: DbtModel, qualified: boolean): string {
  return qualified ? qualify(expressionOf(element), qualifierOf(table)) : expressionOf(element);
}

/** A filter's template as a SQL condition. */
export function writeCondition(template: string, rows: Rows): string {
  const sql = template.replace(/\{\{-?([^{}]*?)-?\}\}/g, (_whole, call: string) =>
    writeCall(call.trim(), rows),
  );
  if (/\{[{%]/.test(sql))
    throw new Untranslatable(`its filter ${template} holds Jinja that only dbt can run`);
  return tidy(sql);
}

function writeCall(call: string, rows: Rows): string {
  const strings = (text: string): string[] =>
    Array.from(text.matchAll(/['"]([^'"]*)['"]/g), ([, value = '']) => value.toLowerCase());
  const kind = /^(Dimension|TimeDimension|Entity|Metric)\s*\(/.exec(call)?.[1];
  const listed = strings(/\[[^\]]*\]/.exec(call)?.[0] ?? '');
  const [name, ...options] = strings(call.replace(/\[[^\]]*\]/, ''));
  if (!kind || !name) throw new Untranslatable(`its filter holds {{ ${call} }}, which only dbt can run`);
  if (kind === 'Metric') return writeMetricTest(name, listed, rows);

  const path = [...listed, ...name.split('__')];
  const hasSuffix = kind !== 'Entity' && path.length > 1 && !find(path, kind, rows);
  const suffix = hasSuffix && find(path.slice(0, -1), kind, rows) ? path.pop() : undefined;
  const part = (/date_part(?:_name)?\s*[=(]\s*['"](\w+)/.exec(call) ??
    /^extract_(\w+)$/.exec(suffix ?? ''))?.[1];
  const grain = suffix ?? options[0];
  const found = find(path, kind, rows);
  if (!found) {
    rows.formula.gaps.add(`${name} stands for a dimension or entity that no semantic model declares.`);
    return name;
  }
  rows.formula.tables.add(found.model.table);
  const sql = columnSql(found.element, found.model, rows.formula.qualified);
  if (part) return `EXTRACT(${part.toUpperCase()} FROM ${sql})`;
  if (!grain) return asTerm(sql);
  // A custom grain, such as a fiscal year, is a column of the project's time spine.
  return GRAIN.test(grain)
    ? `DATE_TRUNC('${grain}', ${sql})`
    : rows.formula.mark(sql, `as its ${grain} in the time spine`);
}

/** A path is the entities to join through, and then the element's name. */
function find(
  path: readonly string[],
  kind: string,
  rows: Rows,
): { model: DbtModel; element: JsonObject } | undefined {
  const name = path.at(-1) === 'metric_time' ? rows.timeDimension : (path.at(-1) ?? '');
  const link = path.at(-2);
  const isLocal = link === undefined || (path.length === 2 && rows.model.keys.includes(link));
  for (const model of [...(isLocal ? [rows.model] : []), ...rows.project.modelsKeyedBy(link ?? '')]) {
    const element = (kind === 'Entity' ? model.entities : model.dimensions).get(name);
    if (element) return { model, element };
  }
  return undefined;
}

/** Another metric's value for the row's own entity. */
function writeMetricTest(name: string, groupBy: readonly string[], rows: Rows): string {
  const { formula, model, project } = rows;
  const inner = formula.nested();
  const sql = rows.writeMetric(name, inner);
  formula.absorb(inner);
  const [table, ...others] = inner.tables;
  const source = [...project.models.values()].find(
    (each) => each.table === table && groupBy.every((entity) => each.entities.has(entity)),
  );
  const pairs = groupBy.flatMap((entity) => {
    const [theirs, ours] = [source?.entities.get(entity), model.entities.get(entity)];
    return theirs && ours
      ? `${qualify(expressionOf(theirs), 'grouped')} = ${columnSql(ours, model, true)}`
      : [];
  });
  if (others.length > 0 || pairs.length === 0 || pairs.length < groupBy.length)
    return formula.mark(sql, `from ${[...inner.tables].join(' and ')}, for each ${groupBy.join(' and ')}`);
  return `(SELECT ${sql} FROM ${table} AS grouped WHERE ${pairs.join(' AND ')})`;
}
