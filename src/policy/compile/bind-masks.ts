// Binds `access.masks` to columns.
import { type MaskName, splitColumn } from '../../contract/access-section.js';
import { placeOf } from '../../contract/places.js';
import type { ColumnType, TableName } from '../../sql/catalog.js';
import type { MomentFamily } from '../../sql/dialects/questions/policy.js';
import { applied, construct } from '../../sql/syntax/build.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { columnNamed, columnOfRow } from '../names.js';
import type { ColumnMask } from '../table-policy.js';
import { type Compiler, Unbound } from './compiler.js';
import { bindFragment, type Fragment } from './fragment.js';

/** It keeps the column's type, whatever that is. */
const NULLIFY = 'CASE WHEN 1 = 0 THEN {} END';

/** Each table's masks, in the contract's order. A parent shows its heirs' rows, so it takes their masks. */
export function bindMasks(compiler: Compiler): ReadonlyMap<TableName, readonly ColumnMask[]> {
  const { contract, schema, tables } = compiler;
  const masks = new Map<TableName, ColumnMask[]>();
  for (const [index, entry] of (contract.access?.masks ?? []).entries()) {
    const path = ['access', 'masks', index];
    const { table: tableName, column: name } = splitColumn(entry.column);
    const named = compiler.tablesNamed(entry, [...path, 'column'], tableName);
    const done = new Set<TableName>();
    for (const written of compiler.holdersOf(entry, [...path, 'column'], name, named))
      for (const table of tables.familyOf([written])) {
        const stored = columnNamed(tables.columnsOf(table) ?? [], name);
        if (done.has(table) || (schema.catalog && !stored)) continue;
        done.add(table);
        const column = stored?.name ?? schema.spec.names.unquotedSpelling(name);
        const ref = columnOfRow(compiler.aliasOf(table), column);
        const masked = compiler.attempt(entry, [...path, 'mask'], table, () =>
          typeof entry.mask === 'string'
            ? builtIn(compiler, entry.mask, ref, stored?.type ?? null)
            : ownExpression(bindFragment(compiler, written, table, entry.mask.sql), ref),
        );
        if (masked)
          masks.set(table, [
            ...(masks.get(table) ?? []),
            { column, entry, place: placeOf(contract, path), ...masked },
          ]);
      }
  }
  return masks;
}

type Masked = Pick<ColumnMask, 'value' | 'canFail' | 'tables'>;

function builtIn({ schema }: Compiler, mask: MaskName, column: Expr, type: ColumnType | null): Masked {
  const { masks, comparisonsNeverFail } = schema.spec.policy;
  if (mask === 'nullify' || !type) return { value: applied(NULLIFY, column), canFail: false };
  if (mask === 'year')
    return { value: applied(masks.year(momentFamily(type, comparisonsNeverFail)), column), canFail: true };
  const isText = type.family === 'text';
  const form = masks[mask];
  if (form === null && schema.catalog?.dialect === schema.dialect)
    throw new Unbound(
      `The mask ${mask} cannot run on this database, which would log its key with each query's text.`,
      'Choose another mask, or { sql: … }.',
    );
  if (form === null) return { value: applied(NULLIFY, column), canFail: false };
  const text = applied(form, mask === 'email' || mask === 'last4' ? applied(masks.text, column) : column);
  return { value: isText ? applied(masks.likeColumn(type), text) : text, canFail: !isText };
}

/** An engine with no types of its own keeps dates in any column. */
function momentFamily({ family, name }: ColumnType, isUntyped: boolean): MomentFamily {
  if (family === 'date' || family === 'timestamp' || family === 'timestamptz') return family;
  if (isUntyped) return 'date';
  throw new Unbound(
    `The mask year needs a date, but the column is ${name}.`,
    'Choose another mask, or { sql: … }.',
  );
}

function ownExpression({ words, holes, tables }: Fragment, column: Expr): Masked {
  if (holes[0])
    throw new Unbound(
      `A mask cannot use :${holes[0].attribute}.`,
      'Choose whom it spares with except_roles.',
    );
  const value = construct('special', ['CASE WHEN ', ` IS NOT NULL THEN ${words.join('')} END`], [column], 0);
  return { value, canFail: true, tables };
}
