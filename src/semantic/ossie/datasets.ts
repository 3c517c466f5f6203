import type { JsonObject } from '../../common/json.js';
import { DIALECTS, type Dialect } from '../../sql/dialect.js';
import type { DatasetDefinition, Sql } from '../definitions.js';
import { columnOf, type Draft, mergeColumns } from '../importing/draft.js';
import { itemsOf, mapOf, mapsOf, textOf, textsOf } from '../importing/loose.js';
import type { SemanticTable } from '../model.js';
import { foldName, partsOf, splitLast, tableNameOf } from '../names.js';
import { plainColumn, textFor } from '../sql/fragment.js';
import { withoutComments } from '../sql/tokens.js';
import { ModelError } from '../typed/model-error.js';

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

/** The expression for each dialect that has its own, and the most portable one for the others. */
export function expressionOf({ expression }: JsonObject): { sql: Sql; isSql: boolean } {
  const choices = mapsOf(mapOf(expression).dialects).map((each) => ({
    dialect: textOf(each.dialect).toLowerCase().replace('postgresql', 'postgres'),
    sql: withoutComments(textOf(each.expression)),
  }));
  const written = (wanted: string): typeof choices =>
    choices.filter(({ dialect }) => dialect === wanted).slice(0, 1);
  const choice =
    ['ansi_sql', 'ossie_sql_2026'].flatMap(written)[0] ??
    choices.find(({ dialect }) => !NOT_SQL.test(dialect)) ??
    choices[0];
  const any = choice?.sql ?? withoutComments(textOf(expression));
  const own = DIALECTS.flatMap(written).filter(({ sql }) => sql !== any);
  return {
    sql:
      own.length === 0 ? any : { any, ...Object.fromEntries(own.map(({ dialect, sql }) => [dialect, sql])) },
    isSql: !NOT_SQL.test(choice?.dialect ?? ''),
  };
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
      [
        foldName(textOf(field.name)),
        textFor(expressionOf(field).sql, dialect) || textOf(field.name),
      ] as const,
  );
  return {
    name: textOf(definition.name),
    definition,
    table: isQuery ? null : tableNameOf(source),
    fields: new Map(fields),
  };
}

export function tableOf({ definition, table, fields }: Dataset): SemanticTable {
  if (!table || partsOf(table).length < 2) throw new ModelError('its source is not a schema.table');
  const columns = mapsOf(definition.fields).flatMap((field) => {
    const sql = fields.get(foldName(textOf(field.name)));
    return sql ? columnOf(textOf(field.name), sql, textOf(field.datatype), textOf(field.description)) : [];
  });
  const [schema, bare] = splitLast(table);
  return { schema, table: bare, description: textOf(definition.description), columns: mergeColumns(columns) };
}

/** SQL for a name in a key, which is a field or else a stored column. */
export function keySql({ definition }: Dataset, name: string): Sql {
  const field = mapsOf(definition.fields).find((each) => foldName(textOf(each.name)) === foldName(name));
  return (field && expressionOf(field).sql) || columnSql(name);
}

const columnSql = (name: string): string => (plainColumn(name) ? name : `"${name}"`);

export function definitionOf(dataset: Dataset, name: string, scope: string): DatasetDefinition {
  const { definition, table } = dataset;
  const [key = []] = keysOf(dataset);
  const fields = mapsOf(definition.fields).filter((field) => textOf(field.name));
  return {
    name,
    scope,
    ...(table ? { table } : { query: textOf(definition.source) }),
    open: true,
    key: key.map((column) => keySql(dataset, column)),
    dimensions: fields.map((field) => {
      const { sql, isSql } = expressionOf(field);
      const type = textOf(field.datatype);
      const isTime = type ? /^(?:date|timestamp)/i.test(type) : mapOf(field.dimension).is_time === true;
      return {
        name: textOf(field.name),
        sql: sql || columnSql(textOf(field.name)),
        description: textOf(field.description) || undefined,
        kind: isTime ? 'time' : undefined,
        unsupported: isSql ? undefined : 'its expression is not SQL',
      };
    }),
  };
}

export const keysOf = ({ definition: { primary_key, unique_keys } }: Dataset): string[][] =>
  [primary_key, ...itemsOf(unique_keys)].map(textsOf).filter(({ length }) => length > 0);
