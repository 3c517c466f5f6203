import { groupsOf } from '../../common/collections.js';
import { LIMITS } from '../../gate/input/limits.js';
import { canonicalNumber } from '../../protocol/canonical.js';
import * as build from '../../sql/syntax/build.js';
import { nameKey } from '../../sql/syntax/names.js';
import type { Expr, Identifier, Query } from '../../sql/syntax/tree.js';
import type { BoundSource } from '../declarations/bound-write.js';
import { batchesOf, type Given, parameterOf } from '../target/given.js';
import { cellsOf } from '../target/rows.js';
import { type Cell, type ColumnSpec, identityOf } from '../values/column-spec.js';
import { WriteRefusal } from '../write-refusal.js';
import type { Gathering } from './draft.js';
import { type EvidenceRow, governedRead, notOneRow } from './evidence-read.js';

export type Found = Pick<EvidenceRow, 'columns' | 'row'> | WriteRefusal;

const ROWS_IN_A_READ = 250;

function literal(cell: Cell): Expr {
  const parameter = parameterOf(cell);
  const text = typeof parameter === 'number' ? canonicalNumber(parameter) : String(parameter);
  if (!['integer', 'decimal', 'float', 'boolean'].includes(cell.column.type.family))
    return build.literal('string', text);
  return /^(?:true|false)$/.test(text)
    ? build.literal('boolean', text.toUpperCase())
    : build.literal('number', text);
}

/** It stops at one row more than there should be. */
export function sourceQuery({ table, column, match }: BoundSource, wanted: Given['rows']): Query {
  const named = (name: string): Identifier => ({
    ...build.identifier(name),
    key: nameKey(name, column.dialect),
  });
  const read = ({ stored }: ColumnSpec): Expr => build.column([named(stored)]);
  const conditions = wanted.map((cells) =>
    build.joined(
      'AND',
      cells.map((cell) => build.binary('=', read(cell.column), literal(cell))),
    ),
  );
  const query = build.selectFrom(
    [column, ...match].map((each) => build.selectItem(read(each))),
    build.table([named(table.schema), named(table.name)], 0),
    build.joined(
      'OR',
      conditions.flatMap((condition) => condition ?? []),
    ),
  );
  query.limit = build.construct(
    'clause',
    [' LIMIT ', ''],
    [build.literal('number', String(wanted.length + 1))],
    0,
  );
  return query;
}

/** The source's one row for each of `wanted`, by its `identityOf`. */
export async function readSource(
  { context, access, toolName: tool, signal }: Gathering,
  source: BoundSource,
  wanted: Given['rows'],
  what: string,
): Promise<Map<string, Found>> {
  // The look-up would give the mask, and the real value is not the proposer's to use.
  if ([source.column, ...source.match].some(({ stored }) => access.isMasked(source.table, stored)))
    throw new WriteRefusal(
      'blocked',
      'evidence-blocked',
      `${what} was refused: it reads a column that is masked for you.`,
    );
  if (access.policyOf(source.table).closure?.code === 'principal-not-listed')
    throw new WriteRefusal('blocked', 'evidence-not-one-row', `${what} found no row.`);

  const evidence = { reader: context.reader, caller: access.caller, tool, signal };
  const found = new Map<string, Found>();
  async function read(batch: Given['rows']): Promise<void> {
    const caps = { maxRows: batch.length + 1, maxBytes: LIMITS.annexLength / 2 };
    const { result } = await governedRead(
      evidence,
      { sql: sourceQuery(source, batch), caps },
      what,
      'evidence',
    );
    const identities = batch.map(identityOf);
    const ownerOf = (row: (typeof result.rows)[number]): string =>
      batch.length === 1 ? (identities[0] ?? '') : identityOf(cellsOf(source.match, row.slice(1)));
    const groups = new Map(groupsOf(result.rows, ownerOf).map((rows) => [ownerOf(rows[0] ?? []), rows]));
    // A collation matched a value that is spelt otherwise, or rows were cut. Only a smaller read tells whose they are.
    const isUnclear =
      result.cutBy !== null ||
      result.rows.length > batch.length ||
      [...groups.keys()].some((owner) => !identities.includes(owner)) ||
      (groups.size > 0 &&
        groups.size < batch.length &&
        source.match.some(({ type }) => type.family === 'text'));
    if (isUnclear && batch.length > 1) {
      await read(batch.slice(0, batch.length >> 1));
      return read(batch.slice(batch.length >> 1));
    }
    const columns = result.columns.map(({ name }) => name);
    for (const identity of identities) {
      const [row, another] = groups.get(identity) ?? [];
      const flaw = result.cutBy === 'bytes' ? 'too much data' : row ? 'several rows' : 'no row';
      found.set(identity, row && !another && !result.cutBy ? { columns, row } : notOneRow(what, flaw));
    }
  }
  const distinct = [...new Map(wanted.map((cells) => [identityOf(cells), cells])).values()];
  for (const { rows } of batchesOf(distinct, ROWS_IN_A_READ)) await read(rows);
  return found;
}
