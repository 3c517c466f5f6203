import { forEachChild } from '../syntax/children.js';
import type { Call, Expr } from '../syntax/tree.js';
import type { Binder } from './binder.js';
import { UNKNOWN_TYPE } from './column-types.js';

const GIVES_FLAT_LIST =
  /^(range|generate_series|(string|str)_split(_regex)?|split|string_to_array|regexp_split_to_array|json_keys|(list|array)_(distinct|sort|filter|transform|concat|slice))$/;

/** Whether a select item can give several columns, under names that its text does not show. */
export function spreads(binder: Binder, expr: Expr): boolean {
  if (expr.kind === 'field' && expr.name === null) return true;
  if (!binder.spec.columns.expressionsCanSpread) return false;
  if (expr.kind === 'call' && /^(unnest|unlist)$/.test(expr.name.key) && !unnestsList(binder, expr))
    return true;
  return holdsColumns(expr);
}

/** DuckDB's `unnest` turns a list into rows, but a struct into columns. */
function unnestsList(binder: Binder, call: Call): boolean {
  const [argument, ...options] = call.args;
  if (!argument || options.length > 0) return false;
  if (argument.kind === 'construct') return argument.form === 'array' || argument.form === 'comprehension';
  if (argument.kind === 'call') return GIVES_FLAT_LIST.test(argument.name.key);
  const type = binder.bound.references.get(argument)?.[0]?.type;
  return type === UNKNOWN_TYPE || (type?.name.endsWith(']') ?? false);
}

export function holdsColumns(expr: Expr): boolean {
  let found = expr.kind === 'columns' || expr.kind === 'star';
  forEachChild(expr, (child) => {
    found ||= holdsColumns(child);
  });
  return found;
}
