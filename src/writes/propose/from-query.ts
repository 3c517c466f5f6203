// A query's rows are frozen at proposal: a reviewer approves values, and the query is never run again.
import type { Json } from '../../common/json.js';
import { LIMITS } from '../../gate/input/limits.js';
import type { StoredOrigin } from '../../guard/verdict.js';
import { canonicalNumber } from '../../protocol/canonical.js';
import { fullName } from '../../sql/catalog.js';
import type { Voucher } from '../attachment.js';
import { type BoundField, type BoundStep, findNamed, isFilled } from '../declarations/bound-write.js';
import { WriteRefusal } from '../write-refusal.js';
import { ofStep, tooManyRows } from './arguments.js';
import type { Gathering } from './draft.js';
import { governedRead } from './evidence-read.js';
import { type GivenRow, readRow } from './given-row.js';

function voucherOf(
  { column, rule, acceptsEvidence }: BoundField,
  origin: StoredOrigin | null | undefined,
): Voucher {
  const vouches = origin && !origin.pinned && !rule.relative && acceptsEvidence(origin.table, origin.column);
  return { field: column.name, column: vouches ? `${fullName(origin.table)}.${origin.column}` : null };
}

/** The column that each output is named after. */
function outputsOf(step: BoundStep, names: readonly string[]): string[] {
  const known = [...step.key, ...step.fields.flatMap(({ column, rule }) => (isFilled(rule) ? [] : column))];
  const outputs = names.map((name) => findNamed(known, name, (column) => column.name)?.name);
  const stray = names.find(
    (_, index) => outputs[index] === undefined || outputs.indexOf(outputs[index]) < index,
  );
  const missing = step.key.find(({ name }) => !outputs.includes(name));
  if (stray === undefined && !missing) return outputs as string[];
  const fault = missing ? `lacks ${missing.name}` : `has a column ${JSON.stringify(stray)} too many`;
  const message = `The query ${fault}. Name each of its columns, with AS, after one of ${known.map(({ name }) => name).join(', ')}.`;
  throw new WriteRefusal('error', 'invalid-arguments', message);
}

/** A query gives a bare amount where an argument has Money, or `{ add }`. */
function asArgument(shown: Json, field: BoundField | undefined): Json {
  const value = field?.column.currency && typeof shown === 'number' ? canonicalNumber(shown) : shown;
  return field?.rule.relative ? { add: value } : value;
}

export async function rowsOfQuery(
  gathering: Gathering,
  step: BoundStep,
  sql: string,
): Promise<{ readonly rows: GivenRow[]; readonly vouchers: Voucher[] }> {
  const { context, access, faults, toolName: tool, signal, budget } = gathering;
  const caps = { maxRows: step.declaration.max_rows, maxBytes: LIMITS.annexLength / 2 };
  const what = step.declaration.name === null ? 'The query' : `The query of step ${step.declaration.name}`;
  const evidence = { reader: context.reader, caller: access.caller, tool, signal, budget };
  const { query, result } = await governedRead(evidence, { sql, caps }, what, 'query');
  if (query.readsMasked)
    throw new WriteRefusal(
      'blocked',
      'masked-value',
      `${what} reads a column that is masked for you. Leave it out of every clause.`,
    );
  if (result.cutBy === 'rows') throw tooManyRows(step, 'the query finds more');
  if (result.cutBy)
    throw new WriteRefusal(
      'blocked',
      'too-many-rows',
      `${ofStep(step)} cannot take so much data at once. Select fewer rows.`,
    );

  const outputs = outputsOf(
    step,
    result.columns.map(({ name }) => name),
  );
  const origins = query.origins().length === outputs.length ? query.origins() : [];
  const fields = outputs.map((name) => step.fields.find(({ column }) => column.name === name));
  const reading = { access, faults };
  const rows = result.rows.map((row, index) => {
    const cells = outputs.map((name, place) => [name, asArgument(row[place] ?? null, fields[place])]);
    const key = Object.fromEntries(cells.filter((_, place) => !fields[place]));
    return readRow(
      step,
      { key, values: Object.fromEntries(cells.filter((_, place) => fields[place])) },
      index + 1,
      reading,
    );
  });
  faults.nameByKeys(
    step.declaration.name,
    rows.map(({ key }) => key),
  );
  return {
    rows,
    vouchers: fields.flatMap((field, place) => (field ? voucherOf(field, origins[place]) : [])),
  };
}
