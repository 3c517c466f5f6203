// Which comparisons convert no value, and so cannot fail on one.
import { commonType } from '../../sql/bind/column-types.js';
import type { ColumnType } from '../../sql/catalog.js';
import type { Policy } from '../../sql/dialects/questions/policy.js';
import type { Call, Expr, Literal } from '../../sql/syntax/tree.js';
import { canonicalValue } from '../caller.js';

/** Each converts to the next without loss, but far-off values can overflow. */
const MOMENTS: readonly string[] = ['date', 'timestamp', 'timestamptz'];
const MOST_DIGITS = 38;
const INTEGER_DIGITS = 20;

const MOMENT = /^[12]\d{3}-\d\d-\d\d(?:[ T](?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d{1,6})?)?)?$/;
const DAYS_IN_MONTH: readonly number[] = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const SHORT_INTERVAL = /^\d{1,3}( (second|minute|hour|day|week|month|year)s?)?$/i;
const CLOCKS: ReadonlyMap<string, string> = new Map([
  ['current_date', 'date'],
  ['current_timestamp', 'timestamptz'],
  ['now', 'timestamptz'],
]);

export function typesCompareSafely(a: ColumnType | null, b: ColumnType | null, forms: Policy): boolean {
  if (forms.comparisonsNeverFail) return true;
  if (!a || !b) return false;
  if (forms.momentsCompareSafely && MOMENTS.includes(a.family) && MOMENTS.includes(b.family)) return true;
  if (a.family === 'integer' && b.family === 'integer') return isWordSized(a) && isWordSized(b);
  return a.family !== 'other' && a.family !== 'json' && commonType(a, b) !== null;
}

const isWordSized = ({ range }: ColumnType): boolean => !range || range.max.length <= INTEGER_DIGITS;

/** Its value is the same for every row, and working it out cannot fail. */
export const isSafeConstant = (expr: Expr): boolean => literalOf(expr) !== null || momentOf(expr) !== null;

/** An engine may convert a constant only when a row reaches it, so a bad constant fails for some rows. */
export function constantComparesSafely(constant: Expr, type: ColumnType | null, forms: Policy): boolean {
  const literal = literalOf(constant);
  const moment = literal ? null : momentOf(constant);
  if (!literal && !moment) return false;
  if (forms.comparisonsNeverFail || literal?.type === 'null') return true;
  if (!type) return false;
  if (literal) return literalFits(literal, type);
  const rank = MOMENTS.indexOf(type.family);
  return rank !== -1 && (forms.momentsCompareSafely || MOMENTS.indexOf(moment ?? '') <= rank);
}

function literalOf(expr: Expr): Literal | null {
  const isNegative = expr.kind === 'unary' && expr.operator === '-';
  const node = isNegative ? expr.operand : expr;
  if (node.kind !== 'literal') return null;
  if (node.type === 'number') return /^\d{1,18}(\.\d{1,18})?$/.test(node.value) ? node : null;
  return isNegative || node.type === 'hex' || node.type === 'bits' ? null : node;
}

function literalFits({ type: kind, value }: Literal, type: ColumnType): boolean {
  switch (type.family) {
    case 'text':
      return kind === 'string';
    case 'enum':
      return kind === 'string' && type.members?.includes(value) === true;
    case 'uuid':
      return kind === 'string' && canonicalValue(value, 'uuid') !== null;
    case 'boolean':
      return kind === 'boolean';
    case 'date':
    case 'timestamp':
    case 'timestamptz':
      return kind === 'string' && isMoment(value);
    case 'float':
      return kind === 'number';
    case 'integer':
      if (kind !== 'string') return kind === 'number' && isWordSized(type);
      return /^\d{1,18}$/.test(value) && BigInt(value) <= BigInt(type.range?.max ?? 0);
    case 'decimal': {
      const { precision = 0, scale = 0 } = type;
      const whole = Math.max(precision - scale, INTEGER_DIGITS);
      return kind === 'number' && whole + Math.max(scale, value.split('.')[1]?.length ?? 0) <= MOST_DIGITS;
    }
    default:
      return false;
  }
}

function isMoment(text: string): boolean {
  if (!MOMENT.test(text)) return false;
  const year = Number(text.slice(0, 4));
  const month = Number(text.slice(5, 7));
  const day = Number(text.slice(8, 10));
  const isLeapDay = month === 2 && day === 29 && year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  return isLeapDay || (day >= 1 && day <= (DAYS_IN_MONTH[month - 1] ?? 0));
}

/** The family of `DATE '2025-01-31'`, `now()` or `current_date - INTERVAL '7 days'`. */
function momentOf(expr: Expr): string | null {
  if (expr.kind === 'call') return clockOf(expr);
  if (expr.kind === 'cast') {
    const { operand, type } = expr;
    const isValid = operand.kind === 'literal' && operand.type === 'string' && isMoment(operand.value);
    return isValid && MOMENTS.includes(type.sql.toLowerCase()) ? type.sql.toLowerCase() : null;
  }
  if (expr.kind !== 'binary' || (expr.operator !== '-' && expr.operator !== '+')) return null;
  const clock = expr.left.kind === 'call' ? clockOf(expr.left) : null;
  const { right } = expr;
  const amount = right.kind === 'construct' && right.form === 'interval' ? right.operands[0] : undefined;
  if (!clock || amount?.kind !== 'literal' || !SHORT_INTERVAL.test(amount.value)) return null;
  const hasUnit = /\D/.test(amount.value) !== (right.kind === 'construct' && right.words[1] !== '');
  return (hasUnit && (clock === 'date' ? 'timestamp' : clock)) || null;
}

const clockOf = ({ name, qualifier, args, over }: Call): string | null =>
  args.length + qualifier.length === 0 && !over ? (CLOCKS.get(name.key.toLowerCase()) ?? null) : null;
