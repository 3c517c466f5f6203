// A contract's own SQL, bound to one table's row: a `where`, or a mask's expression.
import { bind } from '../../sql/bind/bind.js';
import type { BoundQuery, Source } from '../../sql/bind/bound-query.js';
import { conjunctsOf } from '../../sql/bind/equated.js';
import { fullName, type TableName } from '../../sql/catalog.js';
import { printExpression } from '../../sql/print/print.js';
import * as build from '../../sql/syntax/build.js';
import { parseExpression } from '../../sql/syntax/parse.js';
import { SqlSyntaxError } from '../../sql/syntax/syntax-error.js';
import type { Expr, TableRef } from '../../sql/syntax/tree.js';
import { walkExpression } from '../../sql/syntax/walk.js';
import { canFailEarly, safetyOf } from '../failure/can-fail.js';
import { columnOfRow, printedName, storedName } from '../names.js';
import { requalified } from '../requalified.js';
import { type Compiler, Unbound } from './compiler.js';
import { HOLE_MARK, type Hole, Holes } from './holes.js';
import { Placeholders } from './placeholders.js';

export interface Fragment {
  /** The printed SQL around the holes. Every table in it has its schema, and every column of the row its alias. */
  readonly words: readonly string[];
  readonly holes: readonly Hole[];
  /** The row's columns that it reads. */
  readonly columns: readonly string[];
  /** The tables that its subqueries read. */
  readonly tables: readonly TableName[];
  readonly canFail: boolean;
  readonly isTrue: boolean;
  /** Columns that it holds to an attribute's values, whatever else it asks. */
  readonly heldTo: ReadonlyMap<string, string>;
}

/** `written` is the table that the contract names, of which `table` may be a partition. It throws `Unbound`. */
export function bindFragment(
  compiler: Compiler,
  written: TableName,
  table: TableName,
  sql: string,
): Fragment {
  const placeholders = new Placeholders(sql, compiler.contract);
  try {
    return bindParsed(compiler, written, table, placeholders);
  } catch (error) {
    if (!(error instanceof SqlSyntaxError)) throw error;
    const remedy = `Write one expression in the ${compiler.schema.dialect} dialect.`;
    throw new Unbound(placeholders.restore(error.message), remedy);
  }
}

function bindParsed(
  compiler: Compiler,
  written: TableName,
  table: TableName,
  placeholders: Placeholders,
): Fragment {
  const { schema } = compiler;
  const expr = parseExpression(placeholders.sql, schema.dialect);
  const name = [written.schema, written.name].map((part) => storedName(part, schema.spec));
  const query = build.selectFrom(
    [build.selectItem(build.literal('number', '1'))],
    build.table(name, 0),
    expr,
  );
  const bound = bind(query, schema, () => []);
  const row = bound.scans[0]?.source as Source;
  refuseUnbound(compiler, bound, row, placeholders);

  const alias = compiler.aliasOf(table);
  const expressions = new Map<Expr, Expr>();
  for (const [ref, { source, count }] of bound.qualifiers)
    if (source === row) expressions.set(ref, requalified(ref, count, build.identifier(alias)));
  for (const [ref, [slot, rival]] of bound.references)
    if (slot?.source === row && !rival && !placeholders.at(ref))
      expressions.set(ref, columnOfRow(alias, slot.name ?? ''));
  const holes = new Holes(compiler, bound, placeholders, expressions);
  holes.open(expr);
  const tables = new Map<TableRef, readonly string[]>();
  for (const { table: scanned, ref } of bound.scans) {
    const [only, another] = ref.name;
    if (scanned) tables.set(ref, printedName(schema, scanned));
    // Only with no catalog. A bare name could be taken for a CTE of the caller's.
    else if (only && !another)
      tables.set(ref, [
        written.schema,
        only.quote ? only.name : schema.spec.names.unquotedSpelling(only.name),
      ]);
  }

  const pieces = `(${printExpression(expr, schema.dialect, { tables, expressions })})`.split(HOLE_MARK);
  const read = [...row.slots.values()].filter(({ readAt, output }) => readAt !== -1 && output?.stored);
  const readsComputed = bound.scans.some(
    ({ table: scanned, source }) =>
      (scanned && compiler.tables.stored(scanned)?.kind === 'view') ||
      [...source.slots.values()].some(({ output }) => output?.stored?.expression),
  );
  const trusts = (node: Expr): boolean => placeholders.at(node) !== null || readsNothing(node);
  return {
    words: pieces.filter((_, index) => index % 2 === 0).map((word) => placeholders.restore(word)),
    holes: pieces.filter((_, index) => index % 2 === 1).map((number) => holes.all[Number(number)] as Hole),
    columns: read.map((slot) => slot.name ?? ''),
    tables: bound.scans.flatMap((scan) => (scan.source === row ? [] : (scan.table ?? []))),
    canFail: readsComputed || canFailEarly(safetyOf(bound, schema.spec.policy, trusts)),
    isTrue: expr.kind === 'literal' && expr.value === 'TRUE',
    heldTo: heldColumns(bound, expr, placeholders),
  };
}

function refuseUnbound(compiler: Compiler, bound: BoundQuery, row: Source, placeholders: Placeholders): void {
  const dotted = (parts: readonly { readonly name: string }[]): string =>
    parts.map(({ name }) => name).join('.');
  if (row.block.aggregates.length > 0 || row.block.windowed)
    throw new Unbound('It is about one row, so it cannot aggregate.', 'Put the aggregate in a subquery.');
  for (const [ref, { source, count }] of bound.qualifiers)
    if (source === row && ref.kind === 'column' && count === ref.parts.length && compiler.schema.catalog)
      throw new Unbound(`${dotted(ref.parts)} is the whole row.`, 'Name the columns that it needs.');
  if (!compiler.schema.catalog) return;
  const missing = bound.scans.find(({ table }) => !table);
  if (missing) throw compiler.missingTable(dotted(missing.ref.name));
  const refs = [...bound.unknownNames, ...bound.quotedStrings.keys()].filter((ref) => !placeholders.at(ref));
  const [unknown] = [
    ...refs.flatMap((ref) => (ref.kind === 'column' ? [ref.parts] : [])),
    ...bound.hiddenCalls.map((name) => [name]),
  ];
  const scanned = new Map(
    bound.scans.flatMap(({ table }) => (table ? [[fullName(table), table] as const] : [])),
  );
  if (unknown) throw compiler.missingColumn(dotted(unknown), [...scanned.values()]);
}

function readsNothing(root: Expr): boolean {
  let reads = false;
  walkExpression(root, ({ kind }) => {
    reads ||= kind === 'column' || kind === 'subquery' || kind === 'star';
    return !reads;
  });
  return !reads;
}

function heldColumns(bound: BoundQuery, root: Expr, placeholders: Placeholders): Map<string, string> {
  const held = new Map<string, string>();
  for (const expr of conjunctsOf(root)) {
    const isIn = expr.kind === 'in' && !expr.negated && expr.list.length === 1;
    const isEqual = expr.kind === 'binary' && expr.operator === '=';
    const sides = isIn ? [expr.operand, ...expr.list] : isEqual ? [expr.left, expr.right] : [];
    const [attribute] = sides.flatMap((side) => placeholders.at(side)?.name ?? []);
    const [column] = sides.flatMap((side) => bound.references.get(side)?.[0]?.output?.stored?.name ?? []);
    if (attribute && column) held.set(column, attribute);
  }
  return held;
}
