import type { Access } from '../../policy/access.js';
import { canonicalNumber } from '../../protocol/canonical.js';
import { quoteName, quoteString } from '../../sql/print/quote.js';
import type { Citation, SourceReading } from '../attachment.js';
import { type BoundField, type BoundSource, dotted } from '../declarations/bound-write.js';
import { type RowRule, rowRulesOf } from '../target/row-rules.js';
import { cellsOf } from '../target/rows.js';
import { parameterOf, quoteTable } from '../target/statements.js';
import { type Cell, cellNamed, UnfitValue } from '../values/column-spec.js';
import { carryOver, sameValue } from '../values/normalise.js';
import { withoutCurrency } from '../values/numbers.js';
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

function literal(cell: Cell): string {
  const { dialect, type } = cell.column;
  const parameter = parameterOf(cell);
  const text = typeof parameter === 'number' ? canonicalNumber(parameter) : String(parameter);
  const isBare = ['integer', 'decimal', 'float', 'boolean'].includes(type.family);
  return isBare ? text : quoteString(text, dialect);
}

function sourceQuery(
  { table, column }: BoundSource,
  match: readonly Cell[],
  rules: readonly RowRule[],
): string {
  const { dialect } = column;
  const name = (of: { readonly column: { readonly stored: string } }): string =>
    quoteName(of.column.stored, dialect);
  const conditions = [
    ...match.map((cell) => `${name(cell)} = ${literal(cell)}`),
    ...rules.map((rule) => {
      const values = rule.values.map((value) => literal({ column: rule.column, value }));
      return `${name(rule)} IN (${values.join(', ')})`;
    }),
  ];
  const outputs = [{ column }, ...match].map(name).join(', ');
  return `SELECT ${outputs} FROM ${quoteTable(table, dialect)} WHERE ${conditions.join(' AND ')} LIMIT 2`;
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
  const rowRules = rowRulesOf(access, source.table, column.dialect);
  if (!rowRules) throw new WriteRefusal('blocked', 'evidence-not-one-row', `${what} found no row.`);

  const sql = sourceQuery(source, wanted, rowRules);
  const { columns, row } = await readOneRow(evidence, sql, what);
  const [found = { column: source.column, value: null }, ...match] = cellsOf(
    [source.column, ...source.match],
    row,
  );
  const origin = `${dotted(source.table)}.${source.column.stored}`;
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
    reading: { field: column.name, table, found, match, rowRules },
    citation: { declared: true, sql, columns, row, speaksFor: [{ field: column.name, column: origin }] },
  };
}

/** Reads each field's `source` under the proposer's rules, fills what was left out and checks the rest. */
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
