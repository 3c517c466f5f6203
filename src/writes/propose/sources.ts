import { UnfitValue } from '../../codecs/codec.js';
import type { Access } from '../../policy/access.js';
import { canonicalNumber } from '../../protocol/canonical.js';
import { fullName } from '../../sql/catalog.js';
import { print } from '../../sql/print/print.js';
import * as build from '../../sql/syntax/build.js';
import { nameKey } from '../../sql/syntax/names.js';
import type { Expr, Identifier, Query } from '../../sql/syntax/tree.js';
import type { Citation, SourceReading } from '../attachment.js';
import type { BoundField, BoundSource } from '../declarations/bound-write.js';
import { cellsOf } from '../target/rows.js';
import { parameterOf } from '../target/statements.js';
import { type Cell, type ColumnSpec, cellNamed } from '../values/column-spec.js';
import { withoutCurrency } from '../values/money.js';
import { carryOver, sameValue } from '../values/normalise.js';
import { showBriefly } from '../values/show-value.js';
import { WriteRefusal } from '../write-refusal.js';
import type { GivenCells } from './arguments.js';
import { type EvidenceReader, mismatch, readOneRow } from './evidence-read.js';

export interface LookedUp {
  /** The given values, and those that the sources filled. */
  readonly values: readonly Cell[];
  readonly sources: readonly SourceReading[];
  readonly citations: readonly Citation[];
}

function literal(cell: Cell): Expr {
  const parameter = parameterOf(cell);
  const text = typeof parameter === 'number' ? canonicalNumber(parameter) : String(parameter);
  if (!['integer', 'decimal', 'float', 'boolean'].includes(cell.column.type.family))
    return build.literal('string', text);
  return /^(?:true|false)$/.test(text)
    ? build.literal('boolean', text.toUpperCase())
    : build.literal('number', text);
}

function sourceQuery({ table, column }: BoundSource, match: readonly Cell[]): Query {
  const named = (name: string): Identifier => ({
    ...build.identifier(name),
    key: nameKey(name, column.dialect),
  });
  const read = ({ stored }: ColumnSpec): Expr => build.column([named(stored)]);
  const query = build.selectFrom(
    [column, ...match.map((cell) => cell.column)].map((each) => build.selectItem(read(each))),
    build.table([named(table.schema), named(table.name)], 0),
    build.joined(
      'AND',
      match.map((cell) => build.binary('=', read(cell.column), literal(cell))),
    ),
  );
  query.limit = build.construct('clause', [' LIMIT ', ''], [build.literal('number', '2')], 0);
  return query;
}

/** What the source's columns must equal. Null while a field that they match has no value. */
function matchCells(source: BoundSource, known: readonly Cell[], what: string): Cell[] | null {
  const cells: Cell[] = [];
  for (const column of source.match) {
    const given = cellNamed(known, column.name);
    if (!given || given.value === null) return null;
    const value = carryOver(withoutCurrency(given.value, given.column), column);
    if (value instanceof UnfitValue)
      throw new WriteRefusal(
        'blocked',
        'evidence-not-one-row',
        `${what} found no row for this ${column.name}.`,
      );
    cells.push({ column, value });
  }
  return cells;
}

async function lookUp(
  evidence: EvidenceReader,
  access: Access,
  field: BoundField,
  known: readonly Cell[],
): Promise<{ readonly cell: Cell; readonly reading: SourceReading; readonly citation: Citation } | null> {
  const { source, column } = field;
  const what = `The look-up of ${column.name}`;
  const wanted = source && matchCells(source, known, what);
  if (!source || !wanted) return null;
  // The look-up would give the mask, and the real value is not the proposer's to use.
  if ([source.column, ...source.match].some(({ stored }) => access.isMasked(source.table, stored)))
    throw new WriteRefusal(
      'blocked',
      'evidence-blocked',
      `${what} was refused: it reads a column that is masked for you.`,
    );
  if (access.policyOf(source.table).closure?.code === 'principal-not-listed')
    throw new WriteRefusal('blocked', 'evidence-not-one-row', `${what} found no row.`);

  const query = sourceQuery(source, wanted);
  const sql = print(query, column.dialect);
  const { columns, row } = await readOneRow(evidence, query, what);
  const [found = { column: source.column, value: null }, ...match] = cellsOf(
    [source.column, ...source.match],
    row,
  );
  const origin = `${fullName(source.table)}.${source.column.stored}`;
  const value = carryOver(found.value, column);
  const given = cellNamed(known, column.name);
  if (given && (value instanceof UnfitValue || !sameValue(value, given.value)))
    throw mismatch(column.name, given.value, found.value, origin);
  if (value instanceof UnfitValue) {
    const message = `${origin} holds ${showBriefly(found.value)}, but ${column.name} ${value.message}.`;
    throw new WriteRefusal('blocked', 'invalid-value', message);
  }
  const table = { schema: source.table.schema, name: source.table.name };
  return {
    cell: { column, value },
    reading: { field: column.name, table, found, match },
    citation: { declared: true, sql, columns, row, speaksFor: [{ field: column.name, column: origin }] },
  };
}

/** Reads each field's `source` under the proposer's policy, fills what was left out and checks the rest. */
export async function lookUpSources(
  evidence: EvidenceReader,
  access: Access,
  fields: readonly BoundField[],
  given: GivenCells,
): Promise<LookedUp> {
  const values = [...given.values];
  const sources: SourceReading[] = [];
  const citations: Citation[] = [];
  const waiting = new Set(fields.filter(({ source }) => source));
  // One source can match on a field that another fills, so passes go on while any of them fills one.
  for (let before = Number.POSITIVE_INFINITY; waiting.size < before; ) {
    before = waiting.size;
    for (const field of waiting) {
      const result = await lookUp(evidence, access, field, [...given.key, ...values]);
      if (!result) continue;
      waiting.delete(field);
      if (!cellNamed(values, field.column.name)) values.push(result.cell);
      sources.push(result.reading);
      citations.push(result.citation);
    }
  }
  for (const { column, source, required } of waiting)
    if (required || cellNamed(values, column.name)) {
      const inputs = source?.match.map(({ name }) => name).join(' and ');
      throw new WriteRefusal(
        'blocked',
        'invalid-value',
        `${column.name} is looked up by ${inputs}, which needs a value.`,
      );
    }
  return { values, sources, citations };
}
