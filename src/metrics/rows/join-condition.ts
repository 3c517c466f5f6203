import type { Dimension, Join } from '../../semantic/typed/dataset.js';
import { binary } from '../../sql/syntax/build.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { conjuncts } from '../plan/conjuncts.js';
import { unsupported } from '../refusal.js';
import { allOf, anyOf, isNull } from '../tree/nodes.js';
import type { Place, Rows } from './rows.js';

/** `to` is the place that the join leads to. What its filter asks of the rows already there is put in WHERE. */
export function joinCondition(rows: Rows, join: Join, to: Place): Expr {
  const { view, notes } = rows.context;
  const on = [rows.value(join.on, to), ...validity(rows, to)];
  if (!join.filter) return allOf(on);
  const what = `The join of ${join.from.name} to ${join.to.name}`;
  view.masks.refuse(join.filter, what);
  notes.add(`${what} has a required filter, which was applied.`);
  for (const part of conjuncts(join.filter)) {
    const choosesMatch = [...part.references.values()].some(
      (reference) => reference.kind === 'column' && reference.dataset === join.to,
    );
    (choosesMatch ? on : rows.source.where).push(rows.value(part, to));
  }
  return allOf(on);
}

/** Of the versions of a slowly changing dimension's row, the one that held at the measure's time. */
function validity(rows: Rows, to: Place): Expr[] {
  const { validity: window, name } = to.dataset;
  if (!window || rows.time === undefined) return [];
  const { times, view } = rows.context;
  const own = rows.ownTime();
  if (own.path.some((join) => join.to.validity))
    throw unsupported(
      `The rows of ${name} hold for a time, and the metric's own time is not known before they are joined.`,
    );
  const instant = (dimension: Dimension, at: Place): Expr => {
    view.masks.refuse(dimension.value, `The join to ${name}`);
    const moment = rows.momentAt(dimension, at);
    return times.comparable(dimension.grain ? times.truncate(moment, dimension.grain) : moment.value);
  };
  const time = instant(own.dimension, rows.place(own.path));
  const [start, end] = [instant(window.start, to), instant(window.end, to)];
  return [binary('>=', time, start), anyOf([binary('<', time, end), isNull(end)])];
}
