import type { Dimension } from '../../semantic/typed/dataset.js';
import { substitute } from '../../semantic/typed/expression.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { walkExpression } from '../../sql/syntax/walk.js';
import { unsupported } from '../refusal.js';
import { convertsZone } from '../time/local-clock.js';
import type { Moment } from '../time/times.js';
import type { Place, Rows } from './rows.js';

/** A time dimension on the clocks of the request's zone. A time that keeps no zone is taken to be on them already. */
export function momentOf(rows: Rows, dimension: Dimension, at: Place): Moment {
  const { times, view, forms } = rows.context;
  const { value: expression, type, dataset, name } = dimension;
  const value = rows.value(expression, at);
  switch (type?.family) {
    case 'date':
      return forms.answers.hasTimeTypes ? { value, startOf: 'day' } : { value };
    case 'timestamp':
      return { value };
    case 'timestamptz':
      return times.zone.isUtc ? { value, zoned: true } : { value: times.local(value), stored: value };
    case 'integer':
    case 'decimal':
    case 'float':
      throw unsupported(
        `${name} of ${dataset.name} holds numbers, not times. The model must give it SQL that makes a date.`,
      );
  }
  if (times.zone.isUtc) return { value: times.timestamp(value) };
  const namesZone = namesAnyZone(expression.tree);
  const isZoned = (column: { type: { family: string } }): boolean => column.type.family === 'timestamptz';
  const isInDoubt =
    dataset.rows.kind === 'query' &&
    !forms.answers.keepsZone &&
    view.stored.ofDataset(dataset).tables.some((table) => table?.columns.some(isZoned));
  if (isInDoubt && !namesZone)
    throw unsupported(
      `This database cannot tell whether ${name} of ${dataset.name} keeps a zone. Use the time_zone UTC.`,
    );
  if (namesZone) return { value: times.localIfZoned(value) };
  // The columns are moved first, so that SQL which truncates them finds the zone's own days.
  const local = substitute(expression, (reference) => {
    const column = rows.field(reference, at).value();
    const stored = reference.kind === 'column' && view.stored.typeOf(reference.dataset, reference.column);
    return stored && isZoned({ type: stored }) ? times.local(column) : column;
  });
  return { value: times.localIfZoned(local) };
}

function namesAnyZone(tree: Expr): boolean {
  let converts = false;
  walkExpression(tree, (node) => {
    converts ||= convertsZone(node);
    return undefined;
  });
  return converts;
}
