// Most of a confined query is the same in every query, so those parts are printed once.
import type { Schema } from '../../sql/bind/schema.js';
import { printExpression } from '../../sql/print/print.js';
import { isSelfContained } from '../../sql/print/print-expression.js';
import { construct, NONE, selectItem } from '../../sql/syntax/build.js';
import type { Expr, SelectItem } from '../../sql/syntax/tree.js';
import { columnOfRow } from '../names.js';

/** A condition is kept for each caller, and a long list of values would be copied into each table's. */
const MOST_CHARACTERS = 2000;

const expressions = new WeakMap<Expr, Expr>();
const items = new WeakMap<Schema, Map<string, Map<string, SelectItem>>>();

/** A leaf that prints as a policy's own `expr` does. */
export function printed(expr: Expr, schema: Schema): Expr {
  let leaf = expressions.get(expr);
  if (!leaf) {
    const sql = printExpression(expr, schema.dialect);
    // Measuring a string joins its pieces, which every later query would otherwise walk again.
    const isShort = Buffer.byteLength(sql) <= MOST_CHARACTERS;
    leaf = isShort ? construct(isSelfContained(expr) ? 'special' : 'operator', [sql], NONE, 0) : expr;
    expressions.set(expr, leaf);
  }
  return leaf;
}

/** The item that shows a column as it is stored. */
export function storedItem(alias: string, name: string, schema: Schema): SelectItem {
  const known = items.get(schema)?.get(alias)?.get(name);
  if (known) return known;
  const item = selectItem(printed(columnOfRow(alias, name), schema));
  const byAlias = items.get(schema) ?? new Map<string, Map<string, SelectItem>>();
  const byName = byAlias.get(alias) ?? new Map<string, SelectItem>();
  items.set(schema, byAlias.set(alias, byName.set(name, item)));
  return item;
}
