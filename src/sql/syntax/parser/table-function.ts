import { call, column, type Draft, identifier, NONE, Template } from '../build.js';
import type { Call, Identifier, TableFunction, TableRef } from '../tree.js';
import { aliasName, columnName } from './alias.js';
import { callArguments } from './call.js';
import type { Cursor } from './cursor.js';
import { jsonBehaviours, jsonFormat, jsonValue } from './json.js';
import { primary } from './primary.js';
import { tableName } from './table.js';
import { typeName } from './type-name.js';

export const atWrappedFunction = (p: Cursor): boolean =>
  (p.grammar.tables.hasRowsFrom && p.atPair('ROWS', 'FROM')) ||
  (p.grammar.tables.hasTableWrapper && p.atPair('TABLE', '('));

/** `ROWS FROM (f(), g())` or `TABLE(f())`. */
export function wrappedFunction(p: Cursor, lateral: boolean, start: number): TableFunction {
  const form = p.acceptPair('ROWS', 'FROM') ? 'rows from' : 'table';
  p.accept('TABLE');
  return finish(
    p,
    p.parenthesized(() => tableCall(p, tableName(p))),
    form,
    lateral,
    start,
    NONE,
  );
}

export function tableFunction(
  p: Cursor,
  name: readonly Identifier[],
  lateral: boolean,
  start: number,
): TableFunction {
  const isJsonTable = name.length === 1 && name[0]?.key === 'json_table' && p.grammar.tables.hasJsonTable;
  const declared: Identifier[] = [];
  return finish(
    p,
    [isJsonTable ? jsonTable(p, start, declared) : tableCall(p, name)],
    'plain',
    lateral,
    start,
    declared,
  );
}

/** BigQuery's `t.items WITH OFFSET`, where the name can only be an array's. */
export function numberedArray(p: Cursor, { name, alias, start }: TableRef): TableFunction {
  const unnest = call(NONE, identifier('unnest', start), start);
  unnest.args = [column(name, start)];
  const last = name.at(-1) ?? p.fail('an array');
  return {
    ...finish(p, [unnest], 'plain', false, start, NONE),
    alias: alias ?? { name: last, columns: NONE },
  };
}

function tableCall(p: Cursor, path: readonly Identifier[]): Call {
  const name = path.at(-1) ?? p.fail('a function');
  const node = call(path.slice(0, -1), name, path[0]?.start ?? name.start);
  callArguments(p, node);
  return node;
}

function finish(
  p: Cursor,
  calls: readonly Call[],
  form: TableFunction['form'],
  lateral: boolean,
  start: number,
  declaredColumns: readonly Identifier[],
): TableFunction {
  const node: Draft<TableFunction> = {
    kind: 'table-function',
    start,
    lateral,
    calls,
    form,
    declaredColumns,
    declaredTypes: NONE,
    ordinality: null,
    alias: null,
  };
  if (p.acceptPair('WITH', 'ORDINALITY')) node.ordinality = identifier('ordinality', start);
  if (p.grammar.tables.functionsDeclareColumns && p.atPair('AS', '(') && p.next())
    return declareColumns(p, node);
  const name = aliasName(p);
  if (name) node.alias = { name, columns: p.at('(') ? aliasColumns(p, node) : NONE };
  if (p.grammar.tables.hasWithOffset && p.acceptPair('WITH', 'OFFSET'))
    node.ordinality = aliasName(p) ?? identifier('offset', start);
  return node;
}

/** `(a, b)` renames columns, and `(a int, b text)` declares them. */
function aliasColumns(p: Cursor, node: Draft<TableFunction>): readonly Identifier[] {
  if (!p.grammar.tables.functionsDeclareColumns || p.peek(2).word === ',' || p.peek(2).word === ')')
    return p.parenthesized(() => p.name());
  declareColumns(p, node);
  return NONE;
}

function declareColumns(p: Cursor, node: Draft<TableFunction>): TableFunction {
  const definitions = p.parenthesized(() => ({ name: p.name(), type: builtinType(p) }));
  node.declaredColumns = definitions.map(({ name }) => name);
  node.declaredTypes = definitions.map(({ type }) => type);
  return node;
}

/** For places where the tree keeps only a type's text, so that the guard could not judge a user's type. */
export function builtinType(p: Cursor): string {
  const { start } = p.token;
  const type = typeName(p);
  return type.builtin
    ? type.sql
    : p.unsupported(`The type ${type.name} in this place`, 'Use a built-in type.', start);
}

function jsonTable(p: Cursor, start: number, declared: Identifier[]): Call {
  const node = call(NONE, identifier('json_table', start), start);
  p.expect('(');
  const document = jsonValue(p);
  p.expect(',');
  node.args = [document, primary(p)];
  const columns = new Template();
  jsonColumns(p, columns, declared);
  jsonBehaviours(p, columns);
  node.tail = columns.build('clause', start);
  p.expect(')');
  return node;
}

function jsonColumns(p: Cursor, clause: Template, declared: Identifier[]): void {
  if (p.grammar.calls.hasJsonConstructors) {
    if (p.accept('AS')) clause.text(` AS ${p.quote(p.name())}`);
    jsonBehaviours(p, clause);
  }
  clause.text(` ${p.expectAny('COLUMNS')} ${p.expectAny('(')}`);
  do {
    if (p.at('NESTED') && (p.peek().word === 'PATH' || p.peek().type === 'string')) {
      p.next();
      p.accept('PATH');
      jsonColumns(p, clause.text('NESTED PATH ').operand(primary(p)), declared);
      continue;
    }
    const name = columnName(p, p.name());
    declared.push(name);
    clause.text(`${p.quote(name)} ${p.acceptPair('FOR', 'ORDINALITY') ? 'FOR ORDINALITY' : builtinType(p)}`);
    clause.text(jsonFormat(p));
    if (p.accept('EXISTS')) clause.text(' EXISTS');
    if (p.accept('PATH')) clause.text(' PATH ').operand(primary(p));
    jsonBehaviours(p, clause);
  } while (p.accept(',') && clause.text(', '));
  clause.text(p.expectAny(')'));
}
