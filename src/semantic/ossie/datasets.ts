import type { JsonObject } from '../../common/json.js';
import type { Dialect } from '../../sql/dialect.js';
import { columnOf, type Draft, mergeColumns } from '../importing/draft.js';
import { Untranslatable } from '../importing/formula.js';
import { itemsOf, mapOf, mapsOf, textOf, textsOf } from '../importing/loose.js';
import type { JoinEnd, Relationship, SemanticTable } from '../model.js';
import { foldName, splitLast } from '../names.js';
import { namesIn, partsOf, plainColumn, tableNameOf, tidy } from '../sql-text.js';

export interface Dataset {
  readonly name: string;
  readonly definition: JsonObject;
  /** Null if its source is a query. */
  readonly table: string | null;
  /** Each field's SQL, by its folded name. */
  readonly fields: ReadonlyMap<string, string>;
}

/** By folded name. */
export type Datasets = ReadonlyMap<string, Dataset>;

const NOT_SQL = /^(?:mdx|tableau|maql|dax)$/;

/** The expression for the caller's dialect, else the most portable one. */
export function chooseExpression(
  { expression }: JsonObject,
  dialect: Dialect | null,
): { sql: string; isSql: boolean } {
  const choices = mapsOf(mapOf(expression).dialects).map((each) => ({
    dialect: textOf(each.dialect).toLowerCase().replace('postgresql', 'postgres'),
    sql: tidy(textOf(each.expression)),
  }));
  const preferred = [dialect, 'ansi_sql', 'ossie_sql_2026'].flatMap((wanted) =>
    choices.filter((each) => each.dialect === wanted),
  );
  const choice = preferred[0] ?? choices.find((each) => !NOT_SQL.test(each.dialect)) ?? choices[0];
  return { sql: choice?.sql ?? tidy(textOf(expression)), isSql: !NOT_SQL.test(choice?.dialect ?? '') };
}

/** The entries that have a name. The others are warned of. */
export function namedEntries(owner: JsonObject, key: string, draft: Draft): JsonObject[] {
  const named = mapsOf(owner[key]).filter(({ name }) => textOf(name));
  if (named.length < itemsOf(owner[key]).length)
    draft.warnings.push(`An entry of "${key}" in "${textOf(owner.name)}" has no name, and was left out.`);
  return named;
}

export function readDataset(definition: JsonObject, dialect: Dialect | null, draft: Draft): Dataset {
  const source = textOf(definition.source);
  const isQuery = source === '' || /\s/.test(source.replace(/"[^"]*"|`[^`]*`|\[[^\]]*\]/g, ''));
  const fields = namedEntries(definition, 'fields', draft).map(
    (field) =>
      [foldName(textOf(field.name)), chooseExpression(field, dialect).sql || textOf(field.name)] as const,
  );
  return {
    name: textOf(definition.name),
    definition,
    table: isQuery ? null : tableNameOf(source),
    fields: new Map(fields),
  };
}

export function tableOf({ definition, table, fields }: Dataset): SemanticTable {
  if (!table || partsOf(table).length < 2) throw new Untranslatable('its source is not a schema.table');
  const columns = mapsOf(definition.fields).flatMap((field) => {
    const sql = fields.get(foldName(textOf(field.name)));
    return sql ? columnOf(textOf(field.name), sql, textOf(field.datatype), textOf(field.description)) : [];
  });
  const [schema, bare] = splitLast(table);
  return { schema, table: bare, description: textOf(definition.description), columns: mergeColumns(columns) };
}

export const usesColumn = (sql: string, column: string): boolean =>
  namesIn(sql).some((parts) => foldName(parts.at(-1) ?? '') === foldName(column));

export function relationshipOf(join: JsonObject, datasets: Datasets): Relationship {
  const side = (key: 'from' | 'to'): { end: JoinEnd; count: string } => {
    const dataset = datasets.get(foldName(textOf(join[key])));
    if (!dataset?.table) throw new Untranslatable(`"${textOf(join[key])}" is not a dataset with a table`);
    const stored = (name: string): string => plainColumn(dataset.fields.get(foldName(name)) ?? name) ?? name;
    const columns = textsOf(join[`${key}_columns`]).map(stored);
    for (const name of textsOf(join[`${key}_columns`])) {
      const sql = dataset.fields.get(foldName(name)) ?? name;
      if (dataset.fields.has(foldName(name)) && !plainColumn(sql) && !usesColumn(sql, name))
        throw new Untranslatable(`its key ${dataset.name}.${name} is not a column but ${sql}`);
    }
    const { primary_key, unique_keys } = dataset.definition;
    const keys = [primary_key, ...itemsOf(unique_keys)].map(textsOf).filter(({ length }) => length > 0);
    const given = new Set(columns.map(foldName));
    // The format says that `to` is the one side, which stands unless its keys say otherwise.
    const isUnique =
      keys.length === 0
        ? key === 'to'
        : keys.some((each) => each.every((name) => given.has(foldName(stored(name)))));
    return { end: { table: dataset.table, columns }, count: isUnique ? 'one' : 'many' };
  };
  const [from, to] = [side('from'), side('to')];
  if (from.end.columns.length === 0 || from.end.columns.length !== to.end.columns.length)
    throw new Untranslatable('its from_columns and to_columns do not pair up');
  return {
    from: from.end,
    to: to.end,
    type: `${from.count}_to_${to.count}`,
    description: textOf(mapOf(join.ai_context).instructions ?? join.ai_context),
    required_filter: null,
    preferred: false,
  };
}
