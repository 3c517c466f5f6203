// Each engine has its own way to compare a time with text: PostgreSQL drops the hours beside a date, and SQLite
// compares the letters. So the text is read here, and the comparison becomes a range of the stored time.
import type { Grain } from '../../semantic/typed/time.js';
import { unary } from '../../sql/syntax/build.js';
import type { Expr } from '../../sql/syntax/tree.js';
import { allOf, anyOf } from '../tree/nodes.js';
import { type LocalTime, nextStart, readTime } from './local-time.js';
import type { Moment, Times } from './times.js';

/** A time dimension, and the grain that it is truncated to. */
export interface Truncated {
  readonly moment: Moment;
  readonly grain: Grain | null;
}

const MIRRORED: Record<string, string> = { '=': '=', '<>': '<>', '<': '>', '<=': '>=', '>': '<', '>=': '<=' };

/** Undefined unless `node` compares a time dimension with written times. */
export function compareTimes(
  times: Times,
  node: Expr,
  timeOf: (operand: Expr) => Truncated | undefined,
): Expr | undefined {
  const written = (operand: Expr): LocalTime | undefined => {
    const isCast =
      operand.kind === 'cast' && /^(timestamp(tz| with time zone)?|datetime|date)$/.test(operand.type.name);
    const text = isCast ? operand.operand : operand;
    const read = text.kind === 'literal' && text.type === 'string' ? readTime(text.value, times.zone) : null;
    const dropsHours = isCast && operand.type.name === 'date' && read?.grain !== 'day';
    return read && !dropsHours ? read.time : undefined;
  };
  const compared = (subject: Expr, operator: string, operand: Expr): Expr | undefined => {
    const time = written(operand);
    const truncated = time === undefined ? undefined : timeOf(subject);
    return truncated && time !== undefined ? comparison(times, truncated, operator, time) : undefined;
  };
  const together = (parts: (Expr | undefined)[], join: typeof allOf, negated: boolean): Expr | undefined => {
    if (parts.length === 0 || parts.includes(undefined)) return undefined;
    return negated ? unary('NOT', join(parts as Expr[]), 0) : join(parts as Expr[]);
  };
  if (node.kind === 'in')
    return together(
      node.list.map((each) => compared(node.operand, '=', each)),
      anyOf,
      node.negated,
    );
  if (node.kind === 'between' && !node.symmetric) {
    const ends = [compared(node.operand, '>=', node.low), compared(node.operand, '<=', node.high)];
    return together(ends, allOf, node.negated);
  }
  const mirrored = node.kind === 'binary' && MIRRORED[node.operator];
  if (!mirrored) return undefined;
  return compared(node.left, node.operator, node.right) ?? compared(node.right, mirrored, node.left);
}

function comparison(times: Times, { moment, grain }: Truncated, operator: string, time: LocalTime): Expr {
  const period = grain ?? times.finestGrain;
  const [atOrAfter, after] = [nextStart(time - 1n, period), nextStart(time, period)];
  const start = operator === '>' ? after : operator === '<' || operator === '<=' ? null : atOrAfter;
  const before = operator === '<' ? atOrAfter : operator === '>' || operator === '>=' ? null : after;
  const within = allOf(times.within(moment, { start, before }));
  return operator === '<>' ? unary('NOT', within, 0) : within;
}
