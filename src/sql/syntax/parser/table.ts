// One item of a FROM clause, before any join.
import { identifier, NONE, query, selectAll, table } from '../build.js';
import type { Alias, FromItem, Identifier, Query, TableRef } from '../tree.js';
import { columnNames, prefixAlias, tableAlias } from './alias.js';
import type { Cursor } from './cursor.js';
import { fromClause } from './join.js';
import { pathParts } from './path.js';
import { atSubquery, parenthesizedQuery, parseValues } from './query.js';
import { tableSample } from './sample.js';
import { atWrappedFunction, numberedArray, tableFunction, wrappedFunction } from './table-function.js';

export function tablePrimary(p: Cursor): FromItem {
  const prefix = prefixAlias(p);
  const item = unprefixedTable(p);
  return prefix ? { ...item, alias: { name: prefix, columns: NONE } } : item;
}

function unprefixedTable(p: Cursor): FromItem {
  const { start } = p.token;
  const lateral = p.grammar.tables.hasLateral && p.accept('LATERAL');
  if (atSubquery(p)) return derived(p, parenthesizedQuery(p), lateral, start);
  if (p.atPair('VALUES', '(') && p.grammar.tables.hasBareValues)
    return derived(p, query(parseValues(p), start), lateral, start);
  if (!lateral && p.accept('(')) return grouped(p, start);
  if (atWrappedFunction(p)) return wrappedFunction(p, lateral, start);
  const only = p.grammar.tables.hasInheritanceMarks && p.accept('ONLY');
  const name = tableName(p);
  if (p.at('(')) return tableFunction(p, name, lateral, start);
  if (lateral) p.fail('a subquery or a function after LATERAL');
  const named = namedTable(p, name, only, start);
  return p.grammar.tables.hasWithOffset && p.atPair('WITH', 'OFFSET') ? numberedArray(p, named) : named;
}

function derived(p: Cursor, inner: Query, lateral: boolean, start: number): FromItem {
  return { kind: 'derived', start, lateral, query: inner, alias: tableAlias(p), sample: tableSample(p) };
}

function grouped(p: Cursor, start: number): FromItem {
  const isFirst = ['FROM', '('].includes(p.peek(-2).word);
  const inner = fromClause(p);
  p.expect(')');
  const alias: Alias | null = tableAlias(p);
  if (!alias && inner.alias && !isFirst && p.grammar.tables.parenthesesDropAlias)
    p.unsupported('Here, an alias inside parentheses', 'Put it after them, or leave them out.', start);
  if (!alias) return inner;
  const becomesSubquery =
    p.grammar.tables.aliasedParenthesesMakeSubquery &&
    (inner.kind === 'table' || inner.kind === 'table-function');
  if ((!inner.alias && !becomesSubquery) || p.grammar.tables.outerAliasReplacesInner)
    return { ...inner, alias };
  p.grow();
  return {
    kind: 'derived',
    start,
    lateral: false,
    query: query(selectAll(inner), start),
    alias,
    sample: null,
  };
}

function namedTable(p: Cursor, name: readonly Identifier[], only: boolean, start: number): TableRef {
  const node = table(name, start);
  node.only = only;
  if (p.grammar.tables.hasInheritanceMarks && !only) p.accept('*');
  if (p.grammar.tables.hasPartitionSelection && p.accept('PARTITION')) node.partitions = columnNames(p);
  refuseTimeTravel(p);
  node.alias = tableAlias(p);
  refuseTimeTravel(p);
  if (p.grammar.tables.hasIndexedBy) node.hints = indexedBy(p);
  if (p.grammar.tables.hasIndexHints) node.hints = indexHints(p);
  node.sample = tableSample(p);
  return node;
}

function refuseTimeTravel(p: Cursor): void {
  const asOf = p.grammar.tables.hasAtAndBefore && (p.atPair('AT', '(') || p.atPair('BEFORE', '('));
  if (asOf || p.atPair('FOR', 'SYSTEM_TIME'))
    p.unsupported('Reading a table as of another time', 'Read its current rows.');
  if (p.atPair('MATCH_RECOGNIZE', '(')) p.unsupported('MATCH_RECOGNIZE', 'Use window functions.');
}

function indexedBy(p: Cursor): string {
  if (p.acceptPair('INDEXED', 'BY')) return ` INDEXED BY ${p.quote(p.name())}`;
  return p.acceptPair('NOT', 'INDEXED') ? ' NOT INDEXED' : '';
}

function indexHints(p: Cursor): string {
  let hints = '';
  while (p.at('USE') || p.at('FORCE') || p.at('IGNORE')) {
    hints += ` ${p.next().word} ${p.expectAny('INDEX', 'KEY')}`;
    if (p.accept('FOR'))
      hints += p.accept('JOIN') ? ' FOR JOIN' : ` FOR ${p.expectAny('ORDER', 'GROUP')} ${p.expectAny('BY')}`;
    const indexes = p.acceptPair('(', ')')
      ? NONE
      : p.parenthesized(() => (p.accept('PRIMARY') ? 'PRIMARY' : p.quote(p.name())));
    hints += ` (${indexes.join(', ')})`;
  }
  return hints;
}

export function tableName(p: Cursor): Identifier[] {
  if (p.token.type === 'string' && !p.grammar.tables.stringsNameTables)
    p.unsupported('Reading a file, or a table named by a string,', 'Name a table.');
  if (p.grammar.tables.pathsTakeDashes) return dashedPath(p);
  const quotedAsString = (): Identifier | null =>
    p.grammar.tables.stringsNameTables && p.token.type === 'string' ? p.identifier(p.next()) : null;
  const parts = [quotedAsString() ?? p.name()];
  // Snowflake's `database..table` is in the schema PUBLIC.
  if (p.grammar.tables.doubleDotMeansPublic && p.atPair('.', '.'))
    parts.push(identifier('PUBLIC', p.next().start));
  while (p.accept('.')) parts.push(quotedAsString() ?? p.label());
  return parts;
}

/** One pair of backticks can hold several parts, and a project's name needs none for its dashes. */
function dashedPath(p: Cursor): Identifier[] {
  const parts = pathParts(p, dashedName(p, p.name()));
  while (p.accept('.')) parts.push(...pathParts(p, dashedName(p, p.label())));
  return parts;
}

function dashedName(p: Cursor, first: Identifier): Identifier {
  let { name } = first;
  for (;;) {
    const { type, word, start } = p.token;
    const before = p.peek(-1);
    const continues =
      word === '-' || word === '*' || type === 'number' || (type === 'word' && /[-.]$/.test(before.text));
    if (start !== before.end || !continues) return { ...first, name, key: p.spec.names.key(name) };
    name += p.next().text;
  }
}
