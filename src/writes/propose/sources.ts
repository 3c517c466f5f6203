// A field's `source` is read as the proposer's own governed read, for many rows at a time.
import { UnfitValue } from '../../codecs/codec.js';
import { fullName } from '../../sql/catalog.js';
import { print } from '../../sql/print/print.js';
import type { BoundField, BoundSource, BoundStep } from '../declarations/bound-write.js';
import { cellsOf } from '../target/rows.js';
import { breachOf } from '../values/bounds.js';
import { type Cell, cellNamed, identityOf } from '../values/column-spec.js';
import { withoutCurrency } from '../values/money.js';
import { carryOver, sameValue } from '../values/normalise.js';
import { showBriefly } from '../values/show-value.js';
import { WriteRefusal } from '../write-refusal.js';
import { type Draft, type Gathering, refuserFor } from './draft.js';
import { mismatch } from './evidence-read.js';
import { type Found, readSource, sourceQuery } from './source-reads.js';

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

function fill(
  row: Draft,
  { column, rule }: BoundField,
  source: BoundSource,
  found: Found,
  sql: string,
): void {
  if (found instanceof WriteRefusal) throw found;
  const [stored = { column: source.column, value: null }, ...match] = cellsOf(
    [source.column, ...source.match],
    found.row,
  );
  const origin = `${fullName(source.table)}.${source.column.stored}`;
  const value = carryOver(stored.value, column);
  const given = cellNamed(row.values, column.name);
  if (given && (value instanceof UnfitValue || !sameValue(value, given.value)))
    throw mismatch(column.name, given.value, stored.value, origin);
  const flaw = value instanceof UnfitValue ? value.message : breachOf(value, column, rule.bounds);
  if (value instanceof UnfitValue || flaw !== null)
    throw new WriteRefusal(
      'blocked',
      'invalid-value',
      `${origin} holds ${showBriefly(stored.value)}, but ${column.name} ${flaw}.`,
    );
  const table = { schema: source.table.schema, name: source.table.name };
  if (!given) row.values = [...row.values, { column, value }];
  row.sources = [...row.sources, { field: column.name, table, found: stored, match }];
  row.citations = [
    ...row.citations,
    { declared: true, sql, ...found, speaksFor: [{ field: column.name, column: origin }] },
  ];
}

const hasRead = ({ sources }: Draft, { column }: BoundField): boolean =>
  sources.some(({ field }) => field === column.name);

/** False if no row was ready for it. */
async function lookUp(
  gathering: Gathering,
  step: BoundStep,
  field: BoundField,
  all: readonly Draft[],
): Promise<boolean> {
  const { faults } = gathering;
  const { name } = step.declaration;
  const source = field.source as BoundSource;
  const what = `The look-up of ${field.column.name}`;
  const attempt = <Result>(row: Draft, work: () => Result): Result | undefined => {
    try {
      return work();
    } catch (error) {
      return faults.take(name, row.number, error, field.column.name);
    }
  };
  const ready = faults.sound(name, all).flatMap((row) => {
    const wanted =
      !hasRead(row, field) && attempt(row, () => matchCells(source, [...row.key, ...row.values], what));
    return wanted ? [{ row, wanted }] : [];
  });
  if (ready.length === 0) return false;
  const found = await readSource(
    gathering,
    source,
    ready.map(({ wanted }) => wanted),
    what,
  );
  for (const { row, wanted } of ready) {
    // A card shows the query of one row, and of many only the column.
    const sql = all.length === 1 ? print(sourceQuery(source, [wanted]), field.column.dialect) : '';
    attempt(row, () => fill(row, field, source, found.get(identityOf(wanted)) as Found, sql));
  }
  return true;
}

/** Reads each field's `source` under the proposer's policy, fills what was left out and checks the rest. */
export async function lookUpSources(
  gathering: Gathering,
  step: BoundStep,
  rows: readonly Draft[],
): Promise<void> {
  const sourced = step.fields.filter(({ source }) => source);
  // One source can match on a field that another fills, so passes go on while any of them fills one.
  for (let hasFilled = true; hasFilled; ) {
    hasFilled = false;
    for (const field of sourced) if (await lookUp(gathering, step, field, rows)) hasFilled = true;
  }
  const refuse = refuserFor(gathering, step);
  for (const row of gathering.faults.sound(step.declaration.name, rows))
    for (const field of sourced) {
      const { column, source, required } = field;
      if (hasRead(row, field) || !(required || cellNamed(row.values, column.name))) continue;
      const inputs = source?.match.map(({ name }) => name).join(' and ');
      refuse(
        row,
        'invalid-value',
        `${column.name} is looked up by ${inputs}, which needs a value.`,
        column.name,
      );
    }
}
